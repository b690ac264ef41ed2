\name{cog_filter}
\alias{cog_filter}
\alias{cog_step.cogmap_filter}
\alias{mean.cogmap_filter}
\alias{vcov.cogmap_filter}
\alias{cog_functions}
\alias{cog_surprise}
\alias{cog_out_of_range}
\alias{cog_code}
\alias{cog_density}
\alias{cog_save_state}
\alias{cog_restore_state}
\title{One belief, step by step}
\description{
A filter holds a DDC's belief about one sequence. A step that fails leaves it as it was.
}
\usage{
cog_filter(ddc)
\method{cog_step}{cogmap_filter}(x, observation = NULL, control = NULL, ...)
\method{mean}{cogmap_filter}(x, lag = 0, ...)
\method{vcov}{cogmap_filter}(object, lag = 0, ...)
cog_functions(filter, lag = 0)
cog_surprise(filter)
cog_out_of_range(filter)
cog_code(filter)
cog_density(filter, low, high, bins = 64, lag = 0, dimension = 1)
cog_save_state(filter)
cog_restore_state(filter, state)
}
\arguments{
  \item{ddc}{A DDC; see \code{\link{cog_ddc}}.}
  \item{x, object, filter}{A filter.}
  \item{observation}{A numeric vector, or \code{NULL} for a step with none. Any of several
    sensors may be \code{NA}.}
  \item{control}{A numeric vector, if the DDC was fitted with controls.}
  \item{\dots}{Not used.}
  \item{lag}{Steps back from the last one taken. A negative lag predicts.}
  \item{low, high, bins}{The range of the density, and its number of equal bins.}
  \item{dimension}{Which element of the state.}
  \item{state}{What \code{cog_save_state} gave for a filter of the same DDC.}
}
\value{
\code{mean} gives the expected state, \code{vcov} the covariance of its error,
\code{cog_functions} the expectations of the functions, \code{cog_code} the belief itself, and
\code{cog_density} a probability for each bin. \code{cog_surprise} gives the last
observation's normalised squared innovation, which averages 1, and \code{cog_out_of_range} whether
the last step lay outside what the DDC has learned.
}
\examples{
system <- cog_linear_system(0.9, 0.2, 1, 1)
belief <- cog_ddc(system, lags = 3, samples = 2000) |> cog_filter()
for (seen in c(0.5, 1.2, 0.9, 1.4)) cog_step(belief, seen)
mean(belief, lag = 3)
}
