\name{cog_analyzer}
\alias{cog_analyzer}
\alias{cog_spike_analyzer}
\alias{cog_measure}
\alias{cog_rate_maps}
\alias{cog_linear_decoding}
\alias{cog_nearest_decoding}
\alias{cog_neural_decoding}
\alias{cog_grid_decoding}
\alias{cog_score_positions}
\alias{cog_distances}
\alias{cog_place_fields}
\alias{cog_place_units}
\alias{cog_heading_tuning}
\alias{cog_vector_navigation}
\alias{cog_aliasing}
\alias{cog_stability}
\title{Measure the map in latents, firing rates or spikes}
\description{
\code{\link{cog_run}} runs every analysis that applies, and the other functions run one each. The
C library's docs/analysis.md defines every figure.
}
\usage{
cog_analyzer(latents, poses, ..., episodes = NULL, times = NULL, training = NULL,
  context = cog_default_context())
cog_spike_analyzer(spikes, poses, times, ..., units = NULL, epochs = NULL,
  context = cog_default_context())
cog_measure(analyzer, name)
cog_rate_maps(analyzer)
cog_linear_decoding(analyzer)
cog_nearest_decoding(analyzer)
cog_neural_decoding(analyzer)
cog_grid_decoding(analyzer, grids, training_grids = NULL)
cog_score_positions(analyzer, decoded)
cog_distances(analyzer)
cog_place_fields(analyzer)
cog_place_units(analyzer)
cog_heading_tuning(analyzer)
cog_vector_navigation(analyzer)
cog_aliasing(analyzer)
cog_stability(analyzer, changed)
}
\arguments{
  \item{latents}{A matrix of frames by units.}
  \item{poses}{A row of x, and optionally y and yaw, for each frame, or a data set, which brings its
    episodes and times too.}
  \item{\dots}{Options: \code{analysis.*}, \code{decoder.*}, \code{ddc.*}, \code{poses.*} and \code{seed};
    for spikes also \code{spikes.*}.}
  \item{episodes}{A label for each frame. An episode ends where it changes.}
  \item{times}{A time for each frame: seconds, date-times, or nanoseconds of class
    \code{integer64}.}
  \item{training}{Another walk to fit decoders on: a list of its latents, its poses and optionally
    its episodes. Without one they are cross-validated in blocks of time.}
  \item{spikes}{Spike times in seconds: one vector, or a list of one for each unit.}
  \item{units}{For one vector of spikes, each spike's unit.}
  \item{epochs}{A row of start and end, in seconds, for each stretch to analyse.}
  \item{name}{An analysis, such as \code{"cells"}, \code{"speed"}, \code{"poisson"},
    \code{"poisson_filter"} or \code{"ddc"}.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{analyzer}{An analyzer.}
  \item{grids, training_grids}{What \code{\link{cog_encode_grids}} gives for this walk, and for
    any training walk.}
  \item{decoded}{A row of x and y for each frame, from any source.}
  \item{changed}{An analyzer of the same units after the world has changed.}
}
\value{
Each analysis gives a named list, which \code{\link{cog_report}} can draw. Maps are \code{[x bin,
y bin]}, as \code{image} draws them, and \code{NaN} where unvisited.
}
\examples{
walked <- cog_walk(cog_environment("forest"), frames = 600, size = 16)
rates <- cbind(exp(-(walked$poses[, 1] - 20)^2 / 50), runif(600))
maps <- cog_analyzer(rates, walked, bins = c(8, 12)) |> cog_rate_maps()
image(maps$x_edges, maps$y_edges, maps$rate_maps[1, , ])
}
