#!/bin/sh
# Uses Tessera as others will: installed from a release archive, and as a meson subproject. It all
# happens outside the checkout, on a copy of its files as they are now.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/tools/setup.sh"
. "$root/tests/project/c_example.sh"

need "$BUILD_PACKAGES" "$PACKAGING_PACKAGES"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
prefix=$work/prefix

make_repository() {
    mkdir repository
    tar -C "$root" -c --anchored --exclude=./.git --exclude=./build --exclude='./build-*' . |
        tar -C repository -x
    quietly git -C repository init
    quietly git -C repository add .
    quietly git -C repository -c user.name=Tessera -c user.email=tessera@example.invalid \
        -c commit.gpgsign=false commit -m Release
}

# Nothing of the source or the build is left for what is installed to lean on.
install_from_archive() {
    quietly meson setup dist repository -Dtests=disabled
    quietly meson dist -C dist --no-tests --formats gztar
    tar -xf dist/meson-dist/tessera-*.tar.gz
    # With the flags that distributions give.
    lto='-g -flto=auto -ffat-lto-objects'
    quietly env CFLAGS="$lto" CXXFLAGS="$lto" LDFLAGS="$lto" \
        meson setup built tessera-* -Dbuildtype=plain -Dtests=disabled --prefix="$prefix" \
        --libdir=lib
    quietly meson install -C built
    rm -rf dist built tessera-*
}

check_installation() {
    ls "$prefix/share/man/man1/tessera.1" "$prefix/lib/lua/5.4/jojo.so" >/dev/null
    readelf -d "$prefix/lib/libtessera.so" | grep -q 'SONAME.*\[libtessera\.so\.0\]'
    "$root/tests/project/exported_symbols.sh" "$prefix/lib/libtessera.a"
    quietly "$prefix/bin/tessera" new game
    quietly "$prefix/bin/tessera" run game --ticks 10
}

needs_shared_tessera() {
    readelf -d "$1" | grep -q 'NEEDED.*libtessera'
}

# shellcheck disable=SC2046 # pkg-config prints several words.
build_with_pkg_config() (
    mkdir outside
    cd outside
    write_example
    export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
    cc -o shared example.c $(pkg-config --cflags --libs tessera) -Wl,-rpath,"$prefix/lib"
    needs_shared_tessera shared
    run_example ./shared
    # The library has a function of this name too.
    echo 'int pool_init;' >clash.c
    cc -o static example.c clash.c \
        $(pkg-config --static --cflags --libs tessera | sed 's/-ltessera/-l:libtessera.a/')
    if needs_shared_tessera static; then exit 1; fi
    run_example ./static
)

build_as_subproject() (
    mkdir -p parent/subprojects
    cd parent
    write_example
    cp "$root/tests/project/package/meson.build" .
    printf '[wrap-git]\nurl = file://%s\nrevision = head\n\n[provide]\ndependency_names = tessera\n' \
        "$work/repository" >subprojects/tessera.wrap
    quietly env CC=clang CXX=clang++ CC_LD=lld CXX_LD=lld \
        meson setup build -Db_lto=true -Dbuildtype=plain --force-fallback-for=tessera \
        -Dtessera:sdl=disabled
    quietly ninja -C build shared static
    "$root/tests/project/exported_symbols.sh" build/subprojects/tessera/src/libtessera.a
    run_example build/shared
    run_example build/static
    [ "$(meson introspect build --tests)" = '[]' ]
    if grep 'liblua[^ ]*\.a' build/build.ninja; then exit 1; fi
)

for stage in make_repository install_from_archive check_installation build_with_pkg_config \
    build_as_subproject; do
    say "$stage"
    "$stage"
done
