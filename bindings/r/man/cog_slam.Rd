\name{cog_slam}
\alias{cog_slam}
\alias{cog_posed_dataset}
\title{Poses for recordings that have none}
\description{
\code{cog_slam} is a job for \code{\link{cog_run}}. It finds every frame's pose from the frames and
any odometry, and closes loops where the camera returns to a view. \code{cog_posed_dataset} gives
the frames with those poses, which are marked as estimated.
}
\usage{
cog_slam(dataset, ..., context = cog_default_context())
cog_posed_dataset(slam)
}
\arguments{
  \item{dataset}{Frames. Each episode is a recording, and they may overlap anywhere.}
  \item{\dots}{Options of the group \code{slam}, and \code{seed}.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{slam}{What \code{cog_slam} gave.}
}
\value{
\code{cog_run} gives \code{poses} and \code{dead_reckoning} as rows of x, y and yaw, \code{revisits}
as pairs of frames, and a \code{summary} in words. From frames alone the poses have no unit.
}
\examples{
walked <- cog_walk(cog_environment("forest"), frames = 200)
found <- cog_run(cog_slam(walked, slam.frames = 2000))
found$summary
}
