\name{cog_agent}
\alias{cog_agent}
\alias{cog_step.cogmap_agent}
\alias{cog_reset.cogmap_agent}
\title{An agent that you steer}
\description{
A disc with a camera, in a world. It starts at a random pose.
}
\usage{
cog_agent(environment, ..., height = 64, width = height)
\method{cog_step}{cogmap_agent}(x, motion = NULL, ...)
\method{cog_reset}{cogmap_agent}(x, pose = NULL, ...)
}
\arguments{
  \item{environment}{A world; see \code{\link{cog_environment}}.}
  \item{\dots}{Options for \code{cog_agent}: \code{agent.*} and \code{seed}.}
  \item{height, width}{Of its frames, in pixels.}
  \item{x}{An agent.}
  \item{motion}{dx ahead and dy to the left, which it moves as far as obstacles allow, and then
    dyaw. \code{NULL} stands still.}
  \item{pose}{x, y and yaw, or \code{NULL} for a random pose.}
}
\value{
\code{cog_step} and \code{cog_reset} give the \code{frame} that the agent sees, its \code{pose}, the
motion that it made as \code{odometry}, and whether it \code{collided}.
}
\examples{
agent <- cog_agent(cog_environment("cylinder"), height = 32, seed = 1)
cog_step(agent, c(1, 0, 0.1))$pose
}
