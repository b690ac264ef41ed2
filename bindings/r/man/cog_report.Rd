\name{cog_report}
\alias{cog_report}
\alias{cog_report_html}
\alias{print.cogmap_results}
\title{Reports}
\description{
Draw a result as one self-contained page of figures. The page shows the result as the library made
it, whatever has been changed in the list since, and cannot be drawn from a list that has been
through \code{saveRDS}.
}
\usage{
cog_report(result, folder = tempfile("report"), title = NULL)
cog_report_html(result, title = NULL)
\method{print}{cogmap_results}(x, ...)
}
\arguments{
  \item{result, x}{What an analysis, a training, an experiment or \code{\link{cog_localize}}
    gave.}
  \item{folder}{Where to write report.html, metrics.json and arrays.npz.}
  \item{title}{The page's title.}
  \item{\dots}{Not used.}
}
\value{
\code{cog_report} gives the path of the page, for \code{browseURL}, and \code{cog_report_html} its
text.
}
\examples{
walked <- cog_walk(cog_environment("forest"), frames = 600, size = 16)
cog_analyzer(walked$poses, walked) |> cog_rate_maps() |> cog_report(title = "Poses")
}
