\name{cog_options}
\alias{cog_options}
\alias{cog_config}
\alias{as.list.cogmap_config}
\alias{cog_context}
\alias{cog_default_context}
\alias{cog_version}
\title{Options and threads}
\description{
A function that takes options takes them as named arguments, with or without their group:
\code{epochs} or \code{train.epochs}. \code{NULL} leaves the default. It also takes \code{config},
the value of \code{cog_config}, over which its other options win.

A context is a set of worker threads. What is made on one works on it from then on. The same
seeds, threads and machine give the same numbers.
}
\usage{
cog_options()
cog_config(..., file = NULL)
\method{as.list}{cogmap_config}(x, ...)
cog_context(threads = 0, instruction_set = "auto", ...)
cog_default_context(context = NULL)
cog_version()
}
\arguments{
  \item{\dots}{Options by their full keys; for a context, \code{precision}.}
  \item{file}{A YAML file of options.}
  \item{x}{A config.}
  \item{threads}{How many; 0 is every CPU that the process may use.}
  \item{instruction_set}{\code{"auto"}, \code{"baseline"}, \code{"avx2"} or \code{"avx512"}.}
  \item{context}{The new default, if there is to be one.}
}
\value{
\code{cog_options} gives a data frame of every option's key, type, default, range and help, and
\code{cog_version} the C library's release. The others give a config or a context.
}
\examples{
head(cog_options()[c("key", "default")])
cog_config(train.epochs = 10, camera.size = 32)
cog_context(threads = 1)
}
