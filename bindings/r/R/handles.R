# What all handles share: verbs, closing, printing and serialisation.

cog_describe <- function(x, ...) UseMethod("cog_describe")
cog_save <- function(x, path) UseMethod("cog_save")
cog_encode <- function(x, ...) UseMethod("cog_encode")
cog_step <- function(x, ...) UseMethod("cog_step")
cog_steps <- function(x) UseMethod("cog_steps")
cog_reset <- function(x, ...) UseMethod("cog_reset")
cog_run <- function(x, ...) UseMethod("cog_run")
cog_done <- function(x) UseMethod("cog_done")
cog_progress <- function(x) UseMethod("cog_progress")

cog_is_open <- function(x) .Call(shim$shim_is_open, x)

close.cogmap_handle <- function(con, ...) {
  .Call(shim$shim_close, con)
  parent <- attr(con, "parent")
  if (!is.null(parent)) close(parent)
  invisible()
}

# The child has its own handle to the parent, so the two may be closed in any order.
with_parent <- function(child, parent) {
  attr(child, "parent") <- .Call(shim$shim_share, parent)
  child
}

# Call a routine for its effect on the handle `x`.
act <- function(routine, x, ...) {
  .Call(routine, x, ...)
  invisible(x)
}

# Call a routine that cannot fail, and so would not refuse NULL.
ask <- function(routine, x, kind) {
  if (is.null(x)) refuse("`%s` must be a cogmap_%s, not NULL", kind, kind)
  .Call(routine, x)
}

# What a handle holds, in a few words.
outline <- function(x) UseMethod("outline")

format.cogmap_handle <- function(x, ...) {
  sprintf("<%s: %s>", class(x)[1], if (cog_is_open(x)) outline(x) else "closed")
}

print.cogmap_handle <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

# For each kind of handle that survives serialisation: its bytes, and the way back from them.
storable <- list(
  cogmap_model = list(
    save = function(x) .Call(shim$cogmap_model_save_bytes, x),
    load = function(bytes, parent) load_bytes(shim$cogmap_model_load_bytes, bytes)
  ),
  cogmap_ddc = list(
    save = function(x) .Call(shim$cogmap_ddc_save_bytes, x),
    load = function(bytes, parent) load_bytes(shim$cogmap_ddc_load_bytes, bytes)
  ),
  cogmap_map = list(
    save = function(x) .Call(shim$cogmap_map_save_bytes, x),
    load = function(bytes, parent) load_bytes(shim$cogmap_map_load_bytes, bytes)
  ),
  cogmap_filter = list(
    save = function(x) .Call(shim$cogmap_filter_save_state, x),
    load = function(bytes, parent) cog_restore_state(cog_filter(parent), bytes)
  ),
  cogmap_localizer = list(
    save = function(x) .Call(shim$cogmap_localizer_save_bytes, x),
    load = function(bytes, parent) load_bytes(shim$cogmap_localizer_load_bytes, bytes, parent)
  )
)

load_bytes <- function(routine, bytes, parent = cog_default_context()) {
  .Call(routine, parent, bytes, length(bytes))
}

# src/handles.c calls these two.
take_snapshot <- function(x, is_open) {
  save <- storable[[class(x)[1]]]$save
  if (is_open && !is.null(save)) list(sole_entry(save(x), "bytes")) else list()
}

revive <- function(x, snapshot) {
  kind <- class(x)[1]
  if (is.null(storable[[kind]])) {
    refuse(
      "a %s does not survive saveRDS() or a trip between processes; make it again, or %s",
      kind, "if it is a data set, trainer or result, keep it with cog_save()"
    )
  }
  if (length(snapshot) == 0) {
    refuse("this %s is closed, or was saved in version 2 of R's format, which cannot hold it", kind)
  }
  storable[[kind]]$load(snapshot[[1]], attr(x, "parent"))
}
