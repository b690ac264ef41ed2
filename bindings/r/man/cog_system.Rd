\name{cog_system}
\alias{cog_system}
\alias{cog_linear_system}
\alias{cog_custom_system}
\alias{cog_sample}
\alias{cog_infer_exactly}
\alias{cog_infer_by_particles}
\alias{cog_adapt}
\title{State-space models and reference filters}
\description{
A system is built in, linear and Gaussian, or a simulator of your own. \code{cog_adapt} moves the
parameters of your own towards those that explain the observations; its \code{functions} must then
be the gradient of the log-likelihood of a step.
}
\usage{
cog_system(name, context = cog_default_context())
cog_linear_system(transition, state_noise, emission, observation_noise,
  context = cog_default_context())
cog_custom_system(sampler, parameters = NULL, context = cog_default_context())
cog_sample(system, sequences, steps, seed = 0)
cog_infer_exactly(system, observations, lags = 0)
cog_infer_by_particles(system, observations, controls = NULL, lags = 0,
  particles = 1024, seed = 0)
cog_adapt(system, observations, controls = NULL, ...)
}
\arguments{
  \item{name}{\code{"tones"}, \code{"flash-lag"}, \code{"tracking"}, \code{"linear"} or
    \code{"growth"}.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{transition, state_noise, emission, observation_noise}{Matrices, as they are written in
    equations, where the state is a column.}
  \item{sampler}{A function of the numbers of sequences and steps, and of the parameters if there
    are any. It returns a list of \code{states}, \code{observations} and optionally
    \code{controls} and \code{functions}, each \code{[sequence, step, size]}, or \code{[sequence,
    step]} for scalars. It is called once now, to learn the sizes. R's generator is seeded for
    each call, and put back after it.}
  \item{parameters}{A numeric vector for the sampler.}
  \item{system}{A system.}
  \item{sequences, steps}{How many to draw.}
  \item{seed}{Seeds the random numbers.}
  \item{observations}{Sequences of observations. One that is all \code{NA} is a missing one.}
  \item{lags}{How many past steps to revise.}
  \item{controls}{Sequences of controls, each the one that led to its step.}
  \item{particles}{How many, rounded up to a multiple of 16.}
  \item{\dots}{Options: \code{ddc.*} and \code{seed}.}
}
\value{
\code{cog_sample} gives the four arrays of a sampler, and the two filters give beliefs as
\code{\link{cog_infer}} does. \code{cog_adapt} gives the \code{parameters} and their
\code{history}.
}
\examples{
system <- cog_linear_system(0.9, 0.2, 1, 1)
drawn <- cog_sample(system, sequences = 1, steps = 50)
plot(drawn$states, cog_infer_exactly(system, drawn$observations)$mean)
}
