\name{cog_map}
\alias{cog_map}
\alias{cog_surveyor}
\alias{cog_load_surveyor}
\alias{cog_current_map}
\alias{cog_localize}
\alias{cog_localizer}
\alias{cog_step.cogmap_localizer}
\alias{cog_hint}
\alias{cog_pose}
\alias{vcov.cogmap_localizer}
\alias{cog_hypotheses}
\alias{cog_fix}
\alias{cog_extend}
\alias{cog_map_frame}
\title{Maps and localisers}
\description{
A map is learned from frames, whose poses \code{\link{cog_slam}} finds if they are missing. A
localiser finds a camera on it, frame by frame, and revises its past poses as it goes.
\code{cog_surveyor} is the making of a map as a job for
\code{\link{cog_run}}, and \code{cog_localize} runs a localiser over a whole data set.
\code{cog_extend} makes a new map that has more frames, without the recordings of the old one.
}
\usage{
cog_map(dataset, model = NULL, ..., progress = interactive())
cog_surveyor(dataset, model = NULL, ..., context = cog_default_context())
cog_load_surveyor(path, dataset, context = cog_default_context())
cog_current_map(surveyor)
cog_extend(map, dataset, ..., progress = interactive())
cog_localize(map, dataset, odometry = NULL, ...)
cog_localizer(map, ...)
\method{cog_step}{cogmap_localizer}(x, frame = NULL, odometry = NULL, format = NULL,
  time = NULL, ...)
cog_hint(localizer, pose, position_deviation, yaw_deviation = pi / 8)
cog_pose(localizer, lag = 0)
\method{vcov}{cogmap_localizer}(object, lag = 0, ...)
cog_hypotheses(localizer, lag = 0)
cog_fix(localizer)
cog_map_frame(localizer)
}
\arguments{
  \item{dataset}{A data set; see \code{\link{cog_dataset}}.}
  \item{model}{A model whose encoder the map starts from.}
  \item{\dots}{Options: \code{seed}, and \code{map.*} and \code{slam.*} for a map or
    \code{localize.*} for a localiser.}
  \item{progress}{Whether to show a line of progress.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{path}{A checkpoint that \code{\link{cog_save}} wrote of a surveyor on the same data.}
  \item{surveyor}{A surveyor.}
  \item{map}{A map.}
  \item{odometry}{dx, dy, dyaw since the last step, with x forward and y left; for
    \code{cog_localize}, a row for each frame.}
  \item{x, object, localizer}{A localiser.}
  \item{frame}{Pixels \code{[height, width, channel]} of any size; see \link{cogmap} for their
    types.}
  \item{format}{One of \code{"rgb"}, \code{"bgr"}, \code{"rgba"} and \code{"grey"}. By default the
    channels decide.}
  \item{time}{Seconds, a date-time, or nanoseconds of class \code{integer64}. It lets a camera with
    no odometry run at another rate than the map's.}
  \item{pose}{x, y and yaw. A yaw of \code{NA} is any heading.}
  \item{position_deviation, yaw_deviation}{How far off the hint may be.}
  \item{lag}{Steps back from the last one taken.}
}
\value{
\code{cog_localize} gives \code{poses}, \code{revised_poses}, \code{fixes} and more, with a row
for each frame. \code{cog_pose} gives x, y and yaw, \code{vcov} the covariance of their error, and
\code{cog_hypotheses} a data frame of the rival poses. \code{cog_fix} gives \code{"lost"},
\code{"ambiguous"} or \code{"tracking"}. \code{cog_map_frame} gives the frame of the map's
recordings that is nearest the present pose, counted from 1, as does the track's \code{map_frames}.
\code{\link{cog_save}} writes a track to a \code{.csv} path as a table.
}
\examples{
walked <- cog_walk(cog_environment("forest"), frames = 600, size = 16)
map <- cog_map(walked, frames = 640, width = 4, places = 64) # far too brief for real use
localizer <- cog_localizer(map)
cog_step(localizer, cog_frames(walked, 1))
cog_hypotheses(localizer)
}
