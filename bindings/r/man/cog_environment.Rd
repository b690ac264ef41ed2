\name{cog_environment}
\alias{cog_environment}
\alias{cog_walk}
\alias{cog_follow}
\alias{cog_render}
\alias{cog_top_view}
\alias{cog_is_free}
\title{Voxel worlds}
\description{
An agent walks through a world with a camera. Lengths are in blocks.
}
\usage{
cog_environment(world, ..., context = cog_default_context())
cog_walk(environment, ...)
cog_follow(environment, points, ...)
cog_render(environment, poses, height = 64, width = height)
cog_top_view(environment, pixels_per_block = 8)
cog_is_free(environment, points, radius = 0)
}
\arguments{
  \item{world}{\code{"forest"}, \code{"corridor"}, \code{"arena"} or \code{"cylinder"}; or your
    own, as a YAML file, its text, or a nested list with the same keys.}
  \item{\dots}{Options: \code{world.*} for a world, and \code{walk.*}, \code{camera.size} and
    \code{seed} for a walk.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{environment}{A world.}
  \item{points}{The path to follow: rows of x, y and optionally yaw. For \code{cog_is_free}, x and
    y, or a matrix with a row for each point.}
  \item{radius}{Of the disc that must fit.}
  \item{poses}{x, y and yaw, or a matrix with a row for each frame.}
  \item{height, width}{In pixels.}
  \item{pixels_per_block}{The scale of the view.}
}
\value{
\code{cog_walk} and \code{cog_follow} give a data set, and \code{cog_render} raw pixels.
\code{cog_top_view} gives the \code{image} and the \code{extent} that it covers.
\code{cog_is_free} is \code{TRUE} where a disc is within the extent and clear of every obstacle.
}
\examples{
forest <- cog_environment("forest")
walked <- cog_walk(forest, frames = 100, seed = 1)
plot(as.raster(cog_render(forest, walked$poses[1, ], 120, 160)))
}
