\name{cog_control_pixels}
\alias{cog_control_pixels}
\alias{cog_control_patches}
\alias{cog_control_stack}
\alias{cog_control_shuffle}
\title{Controls}
\description{
Features to analyse in place of latents: the resized pixels, grey patches that are each
standardised, the last few latents side by side, or the latents in a random order.
}
\usage{
cog_control_pixels(dataset, side = 16, context = cog_default_context())
cog_control_patches(dataset, side = 32, patch = 8, context = cog_default_context())
cog_control_stack(latents, depth, episodes = NULL)
cog_control_shuffle(latents, seed = 0)
}
\arguments{
  \item{dataset}{A data set; see \code{\link{cog_dataset}}.}
  \item{side, patch}{The side of the resized frame and of each patch, in pixels.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{latents}{A matrix of frames by units.}
  \item{depth}{How many latents to stack, newest first.}
  \item{episodes}{A label for each frame. An episode ends where it changes.}
  \item{seed}{Seeds the random numbers.}
}
\value{
A matrix with a row for each frame.
}
\examples{
cog_control_stack(cbind(1:4), depth = 2)
}
