\name{cog_ddc}
\alias{cog_ddc}
\alias{cog_infer}
\alias{cog_encode.cogmap_ddc}
\alias{cog_max_entropy}
\title{Temporal distributed distributional codes}
\description{
A DDC is a filter that is learned from examples, and revises the past as it goes.

Sequences are an array \code{[sequence, step, size]}, a matrix \code{[step, size]} or a vector for
one sequence, or a list of matrices of any lengths.
}
\usage{
cog_ddc(states, observations, ..., controls = NULL, functions = NULL,
  context = cog_default_context())
cog_infer(ddc, observations, controls = NULL, covariance = FALSE)
\method{cog_encode}{cogmap_ddc}(x, states, functions = NULL, ...)
cog_max_entropy(features, moments, base = NULL, ridge = 1e-6)
}
\arguments{
  \item{states}{Sequences of states, \code{NA} where unknown.
    \code{cog_ddc} also takes a system in place of all the
    sequences; see \code{\link{cog_system}}.}
  \item{observations}{Sequences of observations. \code{NA} is a missing sensor.}
  \item{\dots}{For \code{cog_ddc}, options: \code{ddc.*} and \code{seed}. Those that list
    angles count from 0.}
  \item{controls}{Sequences of controls, each the one that led to its step.}
  \item{functions}{Sequences of other quantities whose expectations the filter should give.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{ddc, x}{A DDC.}
  \item{covariance}{Whether to give the covariances too.}
  \item{features}{A matrix with a row for each point.}
  \item{moments}{The expectation that each feature should have.}
  \item{base}{The distribution to stay near, by default the uniform one.}
  \item{ridge}{The larger, the more loosely the moments are met.}
}
\value{
\code{cog_infer} gives \code{mean} and \code{functions} as \code{[sequence, step, lag + 1, size]},
and \code{surprise} and \code{out_of_range} as \code{[sequence, step]}. For a list of sequences,
each is a list with an array for each.
\code{cog_encode} gives the temporal code of one sequence of known states, with a row for each
step. \code{cog_max_entropy} gives a probability for each point.
}
\examples{
drawn <- cog_sample(cog_system("linear"), sequences = 40, steps = 50)
ddc <- cog_ddc(drawn$states, drawn$observations, lags = 3, samples = 2000)
dim(cog_infer(ddc, drawn$observations)$mean)
}
