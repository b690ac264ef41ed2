\name{cog_model}
\alias{cog_model}
\alias{cog_encode}
\alias{cog_encode.cogmap_model}
\alias{cog_encode_grids}
\alias{cog_activity}
\alias{cog_evaluate}
\alias{cog_stream}
\alias{cog_step.cogmap_stream}
\alias{predict.cogmap_stream}
\title{Models and streams}
\description{
A model turns frames into latents. A stream applies the model as it is now to one live frame at a
time.
}
\usage{
cog_model(..., sequence_length = NULL, context = cog_default_context())
cog_encode(x, ...)
\method{cog_encode}{cogmap_model}(x, dataset, ...)
cog_encode_grids(model, dataset)
cog_activity(model, dataset, layer)
cog_evaluate(model, dataset, examples = 0)
cog_stream(model)
\method{cog_step}{cogmap_stream}(x, frame, motion = NULL, format = NULL, ...)
\method{predict}{cogmap_stream}(object, ...)
}
\arguments{
  \item{\dots}{For \code{cog_model}, options: \code{model.*}, \code{camera.size} and \code{seed}.}
  \item{sequence_length}{How far back attention looks.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{x}{A model, or for \code{cog_step} a stream.}
  \item{dataset}{A data set; see \code{\link{cog_dataset}}.}
  \item{model}{A model; see \code{\link{cog_model}}.}
  \item{layer}{One of the names in \code{cog_describe(model)$layers}.}
  \item{examples}{How many frames to draw predictions for.}
  \item{frame}{Pixels \code{[height, width, channel]} of any size; see \link{cogmap} for their
    types.}
  \item{motion}{dx, dy and the compass heading, which the mapper needs.}
  \item{format}{One of \code{"rgb"}, \code{"bgr"}, \code{"rgba"} and \code{"grey"}. By default the
    channels decide.}
  \item{object}{A stream.}
}
\value{
\code{cog_encode} gives \code{[frame, unit]}, \code{cog_encode_grids} \code{[frame, height, width,
unit]}, \code{cog_activity} the same for any layer, and \code{cog_step} one latent.
\code{cog_evaluate} gives the \code{loss}, with the frames
\code{seen}, \code{target} and \code{predicted}. \code{predict} gives the frame that the model
expects next.
}
\examples{
walked <- cog_walk(cog_environment("forest"), frames = 600, size = 16)
model <- cog_model(preset = "small", size = 16)
dim(cog_encode(model, walked))
cog_step(cog_stream(model), cog_frames(walked, 1))
}
