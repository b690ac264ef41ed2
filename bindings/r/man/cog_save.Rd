\name{cog_save}
\alias{cog_describe}
\alias{cog_describe.character}
\alias{cog_save}
\alias{cog_load_dataset}
\alias{cog_load_model}
\alias{cog_load_ddc}
\alias{cog_load_map}
\alias{cog_load_trainer}
\alias{cog_load_localizer}
\alias{cog_is_open}
\alias{close.cogmap_handle}
\alias{print.cogmap_handle}
\title{Describe, save, load and close handles}
\description{
A handle refers to an object of the C library, so assigning it makes no copy. R's collector frees
it, but cannot see how large it is: \code{close} a large data set when you are done with it.
Handles may be closed twice and in any order.

Models, DDCs, maps, filters and localisers also survive \code{saveRDS} and the trip back from
\code{parallel::mclapply}. Any other handle then raises an error that says so.
}
\usage{
cog_describe(x, ...)
\method{cog_describe}{character}(x, ..., context = cog_default_context())
cog_save(x, path)
cog_load_dataset(path, context = cog_default_context())
cog_load_model(path, context = cog_default_context())
cog_load_ddc(path, context = cog_default_context())
cog_load_map(path, context = cog_default_context())
cog_load_trainer(path, training, validation = NULL, context = cog_default_context())
cog_load_localizer(path, map)
cog_is_open(x)
\method{close}{cogmap_handle}(con, ...)
\method{print}{cogmap_handle}(x, ...)
}
\arguments{
  \item{x, con}{A handle. \code{cog_describe} takes a context, data set, environment, model,
    system, DDC or map, or the path of a saved file. \code{cog_save} takes what there is a loader
    for, or a result.}
  \item{\dots}{Not used.}
  \item{context}{The threads to work on; see \code{\link{cog_context}}.}
  \item{path}{A file's path. For a result, one that ends in \code{.json} gets the scalars and
    texts, and one that ends in \code{.npz} the arrays.}
  \item{training, validation}{The data sets that the trainer had.}
  \item{map}{The map that the localiser had.}
}
\value{
\code{cog_describe} gives a list of sizes and options, and each loader a handle.
}
\examples{
path <- tempfile()
cog_save(cog_model(size = 16), path)
model <- cog_load_model(path)
cog_describe(model)$units
close(model)
}
