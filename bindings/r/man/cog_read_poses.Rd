\name{cog_read_poses}
\alias{cog_read_poses}
\alias{cog_read_odometry}
\alias{cog_write_tum}
\alias{cog_read_arrays}
\alias{cog_write_npy}
\title{Other programs' files}
\description{
Pose tables, TUM trajectories, odometry tables and NumPy's files. An array has the same shape in R
as in NumPy.
}
\usage{
cog_read_poses(path, ...)
cog_read_odometry(path, ...)
cog_write_tum(times, poses, path, ...)
cog_read_arrays(path)
cog_write_npy(x, path)
}
\arguments{
  \item{path}{A file's path.}
  \item{\dots}{Options: \code{table.*}, or for \code{cog_write_tum} \code{trajectory.*}.}
  \item{times}{A time for each frame: seconds, date-times, or nanoseconds of class
    \code{integer64}.}
  \item{poses}{A row of x, y and optionally yaw for each frame.}
  \item{x}{A numeric or raw array.}
}
\value{
\code{cog_read_poses} gives \code{poses}, and any \code{times}, \code{nanoseconds} and
\code{episodes}. \code{cog_read_odometry} gives rows of dx, dy, dyaw. \code{cog_read_arrays} gives
a list of the arrays of an .npz file, or that of an .npy file as \code{array}.
}
\examples{
path <- tempfile(fileext = ".tum")
cog_write_tum(c(0, 0.1), cbind(x = 1:2, y = 3:4, yaw = 0), path)
cog_read_poses(path)$poses
}
