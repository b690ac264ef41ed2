\name{cog_dataset}
\alias{cog_dataset}
\alias{cog_import}
\alias{cog_importer}
\alias{cog_concatenate}
\alias{cog_frames}
\alias{cog_save_poses}
\title{Data sets}
\description{
Episodes of frames, from arrays, from recordings, or from other data sets.

\code{$} gives a copy of \code{frames}, \code{poses}, \code{odometry}, \code{compass},
\code{times} (seconds), \code{nanoseconds} (exact, of the bit64 package's class \code{integer64}),
\code{episode_starts} or \code{episodes}, or \code{NULL} for what the data set lacks.
\code{length} counts the frames.
}
\usage{
cog_dataset(frames, poses = NULL, ..., odometry = NULL, compass = NULL, times = NULL,
  episode_starts = NULL, format = NULL, context = cog_default_context())
cog_import(paths, ..., progress = interactive())
cog_importer(paths, ..., context = cog_default_context())
cog_concatenate(datasets, ..., context = cog_default_context())
cog_frames(dataset, indices)
cog_save_poses(dataset, path)
}
\arguments{
  \item{frames}{Pixels \code{[frame, height, width, channel]}; see \link{cogmap} for their types.}
  \item{poses}{A row of x, y and optionally yaw for each frame, with \code{NA} for what is not
    known.}
  \item{\dots}{Options: \code{camera.size}, and for recordings \code{import.*} and
    \code{table.*}.}
  \item{odometry}{A row of dx, dy, dyaw for each frame: the motion since the last one, with x
    forward and y left.}
  \item{compass}{A heading for each frame.}
  \item{times}{A time for each frame: seconds, date-times, or nanoseconds of class
    \code{integer64}.}
  \item{episode_starts}{The first frame of each episode.}
  \item{format}{One of \code{"rgb"}, \code{"bgr"}, \code{"rgba"} and \code{"grey"}. By default the
    channels decide.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{paths}{Recordings and saved data sets.}
  \item{progress}{Whether to show a line of progress.}
  \item{datasets}{A list of data sets.}
  \item{dataset}{A data set; see \code{\link{cog_dataset}}.}
  \item{indices}{The frames to copy. A single one comes as \code{[height, width, channel]}.}
  \item{path}{A file's path.}
}
\value{
A data set. \code{cog_importer} gives the import as a job for \code{\link{cog_run}}, and
\code{cog_frames} raw pixels.
}
\examples{
frames <- array(runif(5 * 8 * 12 * 3), c(5, 8, 12, 3))
made <- cog_dataset(frames, poses = data.frame(x = 1:5, y = 0))
made$poses
dim(cog_frames(made, 2))
}
