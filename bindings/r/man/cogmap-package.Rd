\name{cogmap-package}
\alias{cogmap-package}
\alias{cogmap}
\title{Cognitive maps from camera frames}
\description{
Start with \code{\link{cog_environment}} or \code{\link{cog_dataset}}, then
\code{\link{cog_model}}, \code{\link{cog_trainer}} and \code{\link{cog_analyzer}}. To track a
belief, see \code{\link{cog_ddc}}; to find a camera on a map, \code{\link{cog_map}}.

\strong{Arrays} have the C library's axes in the same order, counted from 1, so a frame or a step
is a row: latents are \code{[frame, unit]}, poses \code{[frame, 3]}, images \code{[height, width,
channel]}, and sequences \code{[sequence, step, size]}. A pose is x, y and yaw, in radians
counter-clockwise from +x.

\strong{Pixels} are raw, integers from 0 to 255, or doubles from 0 to 1. They come back as raw.

\strong{Options} are named arguments; see \code{\link{cog_options}}.

\strong{Errors} have the class \code{cogmap_error}, and one of \code{cogmap_argument_error},
\code{cogmap_option_error}, \code{cogmap_file_error}, \code{cogmap_format_error},
\code{cogmap_memory_error}, \code{cogmap_numeric_error}, \code{cogmap_cancelled_error} and
\code{cogmap_unsupported_error}. Long calls can be interrupted.
}
\examples{
walked <- cog_walk(cog_environment("forest"), frames = 600, size = 16)
cog_encode(cog_model(size = 16), walked)[1:2, 1:4]
}
