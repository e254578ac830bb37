# Sourced by quickstart, test, bench, lint and .ci/run, after they set `root`: the Debian packages
# that each needs, and how to get them and build. Everything here speaks on stderr only.
# shellcheck shell=sh disable=SC2034,SC2154

BUILD_PACKAGES="gcc g++ libc6-dev meson ninja-build pkgconf
    libbox2d-dev libedit-dev libjansson-dev liblua5.4-dev libyaml-dev libzip-dev
    libexpat1-dev libzstd-dev zlib1g-dev
    libsdl2-dev libsdl2-image-dev libsdl2-mixer-dev libsdl2-ttf-dev libharfbuzz-dev
    fonts-dejavu-core"
TEST_PACKAGES="binutils git libcmocka-dev locales man-db parallel python3 lua5.4 unzip xdotool xvfb"
BENCH_PACKAGES="lua5.4 luajit"
PLAYER_PACKAGES="cmake dpkg-dev fonts-dejavu-core gcc g++ libc6-dev meson ninja-build pkgconf"
# SDL is built for the displays, sound servers and gamepads whose headers these bring.
LINUX_PLAYER_PACKAGES="libsdl2-dev"
WINDOWS_PLAYER_PACKAGES="gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32"
WINE_PACKAGES="wine64"
PACKAGING_PACKAGES="clang git lld"
TYPECHECK_PACKAGES="python3 python3-jsonschema python3-yaml"
LINT_PACKAGES="clang-format clang-tidy cppcheck flake8 lua-check mingw-w64-x86-64-dev mypy
    python3-typeshed shellcheck"

say() {
    printf '%s\n' "$*" >&2
}

# need PACKAGES...: installs those that are missing. Elsewhere than on Debian and its kin it can
# only name them, which it does if the build then fails.
need() {
    # shellcheck disable=SC2048,SC2086 # Each argument is a list.
    set -- $*
    needed="$*"
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        unchecked=yes
        return
    fi
    missing=
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    as_root=
    if [ "$(id -u)" != 0 ]; then
        as_root=sudo
        if ! command -v sudo >/dev/null; then
            say "Packages are missing, and so is sudo. As root, run: apt-get install$missing"
            exit 1
        fi
    fi
    say "Installing with ${as_root:+sudo }apt-get:$missing"
    $as_root apt-get update -qq >&2 </dev/null || say "Going on with the package lists as they are."
    # shellcheck disable=SC2086
    quietly $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing
}

# quietly COMMAND...: shows its output only if it fails, and then ends the script. It leaves stdin
# unread, for the program that the script goes on to run.
quietly() {
    output=$("$@" 2>&1 </dev/null) && return
    say "$output"
    [ -z "${unchecked:-}" ] ||
        say "This needs your system's equivalents of these Debian packages: $needed"
    exit 1
}

# Prints what to put before a command so that its addresses aren't randomised, or nothing if that
# isn't allowed.
fixed_layout() {
    ! setarch "$(uname -m)" -R true 2>/dev/null || echo "setarch $(uname -m) -R"
}

# configure FOLDER [OPTION...]: meson looks for dependencies again only when the options or the
# packages have changed.
configure() {
    folder=$1
    shift
    wanted="$* ${needed:-}"
    if [ ! -f "$folder/build.ninja" ]; then
        quietly meson setup "$folder" "$root" "$@"
    elif [ -n "${missing:-}" ] || ! grep -qxF -e "$wanted" "$folder/configured" 2>/dev/null; then
        quietly meson setup --reconfigure "$folder" "$root" "$@"
    else
        return 0
    fi
    printf '%s\n' "$wanted" >"$folder/configured"
}

# build FOLDER [TARGET...]
build() {
    folder=$1
    shift
    ninja -C "$folder" -n "$@" 2>/dev/null | grep -q 'no work to do' && return
    say "Building in $folder"
    quietly ninja -C "$folder" "$@"
}
