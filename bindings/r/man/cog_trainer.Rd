\name{cog_trainer}
\alias{cog_trainer}
\alias{cog_history}
\alias{cog_trained_model}
\alias{cog_share}
\alias{cog_step.cogmap_trainer}
\title{Training}
\description{
A trainer gives its model new weights at each update; \code{\link{cog_run}} runs it.

For data-parallel training, each process makes the same trainer, calls \code{cog_share} once, and
then calls \code{cog_step} with \code{reduce} for each batch.
}
\usage{
cog_trainer(model, training, validation = NULL, ...)
cog_history(trainer)
cog_trained_model(trainer)
cog_share(trainer, rank, ranks)
\method{cog_step}{cogmap_trainer}(x, reduce = NULL, ...)
}
\arguments{
  \item{model}{A model; see \code{\link{cog_model}}.}
  \item{training, validation}{Data sets. Their positions are never read.}
  \item{\dots}{For \code{cog_trainer}, options: \code{train.*} and \code{seed}.}
  \item{trainer, x}{A trainer.}
  \item{rank, ranks}{This process, from 0 as in MPI, and how many there are.}
  \item{reduce}{A function that gives the sum of a vector of gradients over all the processes.}
}
\value{
\code{cog_history} gives the loss curve as \code{frames} and \code{loss}, and the same for
validation.
}
\examples{
walked <- cog_walk(cog_environment("forest"), frames = 600, size = 16)
history <- cog_trainer(cog_model(size = 16), walked, epochs = 2) |> cog_run()
plot(history$frames, history$loss)
}
