\name{cog_run}
\alias{cog_run}
\alias{cog_run.cogmap_trainer}
\alias{cog_step}
\alias{cog_done}
\alias{cog_progress}
\alias{cog_reset}
\alias{cog_steps}
\alias{cog_experiment}
\title{Work that goes in steps}
\description{
Trainers, importers, surveyors and experiments are jobs: \code{cog_step} does the next piece, and
\code{cog_run} all that are left. After an interrupt, it goes on where it stopped.

Streams, filters and localisers take their steps with \code{cog_step} too, and \code{cog_reset}
makes them forget. \code{cog_steps} counts those of the last two.
}
\usage{
cog_run(x, ...)
\method{cog_run}{cogmap_trainer}(x, progress = interactive(), ...)
cog_step(x, ...)
cog_done(x)
cog_progress(x)
cog_reset(x, ...)
cog_steps(x)
cog_experiment(path, folder = NULL, ..., context = cog_default_context())
}
\arguments{
  \item{x}{A handle.}
  \item{\dots}{Arguments of a method. For \code{cog_experiment}, options that win over the
    file's.}
  \item{progress}{Whether to show a line of progress.}
  \item{path}{An experiment's YAML file.}
  \item{folder}{Where the experiment writes its report and models, if anywhere.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
}
\value{
\code{cog_run} gives a trainer's history, an importer's data set, a surveyor's map, or all that an
experiment or an analyzer measured. \code{cog_progress} gives the \code{stage}, \code{frames},
\code{total_frames} and any \code{loss}.
}
\examples{
walked <- cog_walk(cog_environment("forest"), frames = 600, size = 16)
trainer <- cog_trainer(cog_model(size = 16), walked, epochs = 1)
while (!cog_done(trainer)) cog_step(trainer)
cog_progress(trainer)
}
