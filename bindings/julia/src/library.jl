# Finding libcogmap, and its errors.

libcogmap::String = ""

const HOW_TO_INSTALL = """
    In a checkout of libcogmap, run:
        ./run cogmap --version
        meson configure build --prefix "\$HOME/.local" && meson install -C build
    Then set COGMAP_LIBRARY to the path of libcogmap.so, or PKG_CONFIG_PATH to the folder of \
    cogmap.pc."""

function find_library()
    chosen = get(ENV, "COGMAP_LIBRARY", "")
    isempty(chosen) || return chosen
    name = "libcogmap.so.$COGMAP_ABI_VERSION"
    isnothing(Sys.which("pkg-config")) && return name
    folder = readchomp(ignorestatus(`pkg-config --silence-errors --variable=libdir cogmap`))
    return joinpath(folder, name)
end

function __init__()
    global libcogmap = find_library()
    try
        Libdl.dlopen(libcogmap)
    catch problem
        error("Cogmap needs libcogmap: ", sprint(showerror, problem), "\n", HOW_TO_INSTALL)
    end
    found = cogmap_abi_version()
    found == COGMAP_ABI_VERSION || error(
        "$libcogmap has ABI version $found, but this package needs $COGMAP_ABI_VERSION; ",
        "install both from one release",
    )
    return nothing
end

"The release of the library that is loaded."
version() = VersionNumber(unsafe_string(cogmap_version()))

const STATUSES = (:argument, :option, :file, :format, :memory, :numeric, :cancelled, :unsupported)

"A failure that the library reports. Its `status` is one of $(join(repr.(STATUSES), ", "))."
struct CogmapError <: Exception
    status::Symbol
    message::String
end

function CogmapError(record::Ref{cogmap_error})
    status = get(STATUSES, record[].status, :unknown)
    message = GC.@preserve record begin
        unsafe_string(Ptr{UInt8}(pointer_from_objref(record)) + fieldoffset(cogmap_error, 2))
    end
    return CogmapError(status, message)
end

Base.showerror(io::IO, error::CogmapError) = print(io, "CogmapError: ", error.message)
