# Loading the library, and its errors.

# The .Call routines of src/, by name.
shim <- new.env(parent = emptyenv())

# By hand and not by useDynLib, so that a missing library gets an explanation.
.onLoad <- function(libname, pkgname) {
  compiled <- tryCatch(library.dynam(pkgname, pkgname, libname), error = function(error) {
    stop(
      conditionMessage(error), "\nThe package needs libcogmap. In a checkout of libcogmap, run ",
      "`meson setup build && meson install -C build`, and then install the package again.",
      call. = FALSE
    )
  })
  list2env(unclass(getDLLRegisteredRoutines(compiled)$.Call), shim)
  found <- .Call(shim$cogmap_abi_version)
  needed <- .Call(shim$shim_built_for)
  if (found != needed) {
    stop(
      "libcogmap has ABI version ", found, ", but this package was built for ", needed,
      "; install both from one release", call. = FALSE
    )
  }
}

cog_version <- function() .Call(shim$cogmap_version)

statuses <- c(
  "argument", "option", "file", "format", "memory", "numeric", "cancelled", "unsupported"
)

raise <- function(status, message) {
  classes <- c(paste0("cogmap_", statuses[status], "_error"), "cogmap_error")
  stop(errorCondition(message, class = classes))
}

refuse <- function(format, ...) raise(1, sprintf(format, ...))
