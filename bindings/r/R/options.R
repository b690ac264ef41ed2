# Options, and the contexts that work runs on.

spell <- function(value, name) {
  if (is.factor(value)) value <- as.character(value)
  if (is.logical(value)) value <- tolower(value)
  if (is.numeric(value)) value <- sprintf("%.17g", value)
  if (!is.character(value) || anyNA(value)) {
    raise(2, sprintf("`%s` must be numbers, a string, TRUE or FALSE", name))
  }
  if (length(value) == 1) value else sprintf("[%s]", toString(value))
}

given <- function(options) {
  if (sum(nzchar(names(options))) < length(options)) raise(2, "every option must have a name")
  repeated <- names(options)[duplicated(names(options))]
  if (length(repeated)) raise(2, sprintf("`%s` is given twice", repeated[1]))
  Filter(Negate(is.null), options)
}

# A call's named arguments, among the options that it reads.
configure <- function(reader, options) {
  options <- given(options)
  base <- options[["config"]]
  config <- if (is.null(base)) cog_config() else .Call(shim$cogmap_config_copy, base)
  for (name in setdiff(names(options), "config")) {
    .Call(shim$cogmap_config_set_keyword, config, reader, name, spell(options[[name]], name))
  }
  config
}

cog_config <- function(..., file = NULL) {
  config <- .Call(shim$cogmap_config_create)
  if (!is.null(file)) .Call(shim$cogmap_config_load, config, as_path(file))
  options <- given(list(...))
  for (key in names(options)) .Call(shim$cogmap_config_set, config, key, spell(options[[key]], key))
  config
}

cog_options <- function() {
  texts <- unlist(entries(.Call(shim$cogmap_config_describe, cog_config())))
  keys <- unique(sub("[.][a-z]+$", "", names(texts)))
  columns <- c(type = "type", default = "default", range = "range", help = "help")
  data.frame(key = keys, lapply(columns, function(x) unname(texts[paste(keys, x, sep = ".")])))
}

as.list.cogmap_config <- function(x, ...) {
  keys <- stats::setNames(nm = cog_options()$key)
  given(lapply(keys, function(key) .Call(shim$cogmap_config_get, x, key)))
}

outline.cogmap_config <- function(x) {
  settings <- as.list(x)
  if (length(settings)) toString(paste(names(settings), "=", settings)) else "the defaults"
}

cog_context <- function(threads = 0, instruction_set = "auto", ...) {
  options <- list(threads = threads, instruction_set = instruction_set, ...)
  .Call(shim$cogmap_context_create, configure("context_create", options))
}

defaults <- new.env(parent = emptyenv())

cog_default_context <- function(context = NULL) {
  if (!is.null(context)) {
    if (!inherits(context, "cogmap_context")) refuse("`context` must be a cogmap_context")
    defaults$context <- .Call(shim$shim_share, context)
    return(invisible(context))
  }
  if (is.null(defaults$context) || !cog_is_open(defaults$context)) defaults$context <- cog_context()
  defaults$context
}

cog_describe.cogmap_context <- function(x, ...) {
  list(
    threads = .Call(shim$cogmap_context_threads, x),
    instruction_set = .Call(shim$cogmap_context_instruction_set, x)
  )
}

outline.cogmap_context <- function(x) {
  about <- cog_describe(x)
  sprintf("%d threads, %s", about$threads, about$instruction_set)
}
