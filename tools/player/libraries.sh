# Sourced by tools/build-player: builds the libraries as archives, into $prefix.
# shellcheck shell=sh disable=SC2154

# describe NAME PACKAGE [FLAG...]: writes the file by which meson finds a library. Several of them
# install none for an archive.
describe() {
    name=$1
    version=$(dpkg-parsechangelog -l "$sources/$2/debian/changelog" -S Version | sed 's/.*://; s/[^0-9.].*//')
    shift 2
    printf '%s\n' "includedir=$prefix/include" "libdir=$prefix/lib" "Name: $name" "Description: $name" \
        "Version: $version" "Cflags: -I$prefix/include" "Libs: -L$prefix/lib $*" \
        >"$prefix/lib/pkgconfig/$name.pc"
}

# with_cmake FOLDER [OPTION...]
with_cmake() {
    folder=$1
    shift
    say "Building $folder"
    # shellcheck disable=SC2086 # The system's options are a list.
    quietly cmake -S "$sources/$folder" -B "$scratch/$folder" -G Ninja $cmake_system \
        -DCMAKE_C_COMPILER="$cc" -DCMAKE_CXX_COMPILER="$cxx" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS="$library_flags" -DCMAKE_C_FLAGS_RELEASE=-DNDEBUG -DBUILD_SHARED_LIBS=OFF \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_PREFIX_PATH="$prefix" "$@"
    quietly ninja -C "$scratch/$folder" install
}

# archive NAME COMPILER FLAGS FILE...: for a library that has nothing to configure.
archive() {
    name=$1 compiler=$2 own_flags=$3
    shift 3
    say "Building $name"
    mkdir "$scratch/$name"
    printf '%s\0' "$@" >"$scratch/$name.files"
    # shellcheck disable=SC2086 # The flags are lists.
    (cd "$scratch/$name" && quietly xargs -0 -a "$scratch/$name.files" -P "$(nproc)" -n 4 \
        "$compiler" -c $library_flags -DNDEBUG $own_flags -I"$prefix/include" -I"$prefix/include/SDL2" -I"$prefix/include/harfbuzz")
    "$ar" rcs "$prefix/lib/lib$name.a" "$scratch/$name"/*.o
}

build_lua() {
    cp -R "$sources/lua5.4/src" "$scratch/lua"
    lua=$scratch/lua
    rm "$lua/lua.c" "$lua/luac.c"
    # Lua takes Windows for C89, and would then work out log2 in another way than elsewhere.
    sed -i '/^#define LUA_USE_C89/d' "$lua/luaconf.h"
    echo '#define DEB_HOST_MULTIARCH ""' >"$lua/lua5.4-deb-multiarch.h"
    cp "$lua/lua.h" "$lua/luaconf.h" "$lua/lualib.h" "$lua/lauxlib.h" "$lua"/lua5.4-*.h "$prefix/include"
    archive lua5.4 "$cc" "-DLUA_COMPAT_5_3 $lua_flags" "$lua"/*.c
    describe lua5.4 lua5.4 -llua5.4
}

build_parsers() {
    with_cmake libyaml -DBUILD_TESTING=OFF -DINSTALL_INCLUDE_DIR=include
    describe yaml-0.1 libyaml -lyaml
    # Windows' own _snprintf rounds a tie upwards, so dumps would differ from those on Linux.
    sed -i '/^#define v*snprintf  *_v*snprintf$/d' "$sources/jansson/src/jansson_private.h"
    with_cmake jansson -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON \
        -DCMAKE_C_FLAGS="$library_flags $text_flags"
    describe jansson jansson -ljansson
    # Debian's patches need XML_DTD to be 1, where CMake would define it as nothing.
    with_cmake expat/expat -DEXPAT_DTD=OFF -DCMAKE_C_FLAGS="$library_flags -DXML_DTD=1" \
        -DEXPAT_BUILD_TOOLS=OFF -DEXPAT_BUILD_EXAMPLES=OFF -DEXPAT_BUILD_TESTS=OFF \
        -DEXPAT_BUILD_DOCS=OFF -DEXPAT_SHARED_LIBS=OFF -DHAVE_ARC4RANDOM_BUF=OFF -DHAVE_ARC4RANDOM=OFF
    describe expat expat -lexpat
}

build_compressors() {
    cp "$sources/zlib/zlib.h" "$sources/zlib/zconf.h" "$sources/libzstd/lib"/zstd*.h "$prefix/include"
    archive z "$cc" -DHAVE_UNISTD_H "$sources/zlib"/*.c
    describe zlib zlib -lz
    archive zstd "$cc" -DZSTD_DISABLE_ASM "$sources/libzstd/lib/common"/*.c "$sources/libzstd/lib/decompress"/*.c
    describe libzstd libzstd -lzstd
    with_cmake libzip -DZLIB_LIBRARY="$prefix/lib/libz.a" -DZLIB_INCLUDE_DIR="$prefix/include" \
        -DENABLE_GNUTLS=OFF -DENABLE_MBEDTLS=OFF -DENABLE_OPENSSL=OFF -DENABLE_WINDOWS_CRYPTO=OFF \
        -DENABLE_BZIP2=OFF -DENABLE_LZMA=OFF -DENABLE_ZSTD=OFF -DBUILD_TOOLS=OFF -DBUILD_REGRESS=OFF \
        -DBUILD_EXAMPLES=OFF -DBUILD_DOC=OFF
    describe libzip libzip -lzip -lz
}

build_box2d() {
    box2d=$sources/box2d
    cp -R "$box2d/include/box2d" "$prefix/include"
    # As one file it compiles several times as fast.
    printf '#include "%s"\n' "$box2d/src"/*/*.cpp >"$scratch/box2d.cpp"
    ln -s "$box2d/src" "$scratch/src"
    archive box2d "$cxx" -I../src "$scratch/box2d.cpp"
    describe box2d box2d -lbox2d
}

build_freetype() {
    with_cmake freetype -DZLIB_LIBRARY="$prefix/lib/libz.a" -DZLIB_INCLUDE_DIR="$prefix/include" \
        -DFT_DISABLE_BZIP2=ON -DFT_DISABLE_PNG=ON \
        -DFT_DISABLE_HARFBUZZ=ON -DFT_DISABLE_BROTLI=ON
    cp -R "$prefix/include/freetype2"/* "$prefix/include"
}

build_harfbuzz() {
    mkdir -p "$prefix/include/harfbuzz"
    cp "$sources/harfbuzz/src"/hb*.h "$prefix/include/harfbuzz"
    # What is left out is for other jobs than shaping with FreeType's metrics.
    archive harfbuzz "$cxx" "-O1 -fno-exceptions -fno-rtti -DHAVE_FREETYPE -DHB_NO_AAT -DHB_NO_COLOR
        -DHB_NO_DRAW -DHB_NO_MATH -DHB_NO_OT_FONT -DHB_NO_BUFFER_SERIALIZE" \
        "$sources/harfbuzz/src/harfbuzz.cc"
    describe harfbuzz harfbuzz -lharfbuzz -lfreetype -lz
}

# SDL opens the display's and the sound's libraries as it runs. The decoders are those that come with
# its own sources, since Debian's bring in code under the GPL.
build_sdl() {
    with_cmake libsdl2 -DSDL_SHARED=OFF -DSDL_TEST=OFF -DSDL_CCACHE=OFF -DSDL_VULKAN=OFF -DSDL_KMSDRM=OFF -DSDL_RPI=OFF \
        -DSDL_VIVANTE=OFF -DSDL_JACK=OFF -DSDL_ESD=OFF -DSDL_ARTS=OFF -DSDL_NAS=OFF -DSDL_SNDIO=OFF \
        -DSDL_OSS=OFF -DSDL_LIBSAMPLERATE=OFF -DSDL_POWER=OFF -DSDL_LOCALE=OFF -DSDL_MISC=OFF
    # shellcheck disable=SC2086 # It is a list.
    describe sdl2 libsdl2 -lSDL2 $system_libraries
}

build_sdl_libraries() {
    image=$sources/libsdl2-image mixer=$sources/libsdl2-mixer ttf=$sources/libsdl2-ttf
    cp "$image/SDL_image.h" "$mixer/include/SDL_mixer.h" "$ttf/SDL_ttf.h" "$prefix/include/SDL2"
    archive SDL2_image "$cc" "-DUSE_STBIMAGE -DLOAD_PNG -DLOAD_JPG -DLOAD_BMP -DLOAD_GIF -DLOAD_TGA
        -DLOAD_QOI -DSDL_IMAGE_SAVE_JPG=0" "$image"/IMG*.c
    describe SDL2_image libsdl2-image -lSDL2_image
    ln -s "$mixer/src" "$scratch/mixer"
    archive SDL2_mixer "$cc" "-I../mixer -I../mixer/codecs -DMUSIC_WAV -DMUSIC_OGG -DOGG_USE_STB
        -DMUSIC_FLAC_DRFLAC -DMUSIC_MP3_DRMP3" "$scratch/mixer"/*.c "$scratch/mixer/codecs"/*.c
    describe SDL2_mixer libsdl2-mixer -lSDL2_mixer
    archive SDL2_ttf "$cc" -DTTF_USE_HARFBUZZ=1 "$ttf/SDL_ttf.c"
    describe SDL2_ttf libsdl2-ttf -lSDL2_ttf
}

# FreeType and Zstandard each offer two, and these are the ones that aren't the GPL.
build_licences() {
    mkdir -p "$prefix/licences"
    for licence in Box2D:box2d/LICENSE Expat:expat/expat/COPYING FreeType:freetype/docs/FTL.TXT \
        HarfBuzz:harfbuzz/COPYING Jansson:jansson/LICENSE LibYAML:libyaml/License libzip:libzip/LICENSE \
        SDL:libsdl2/LICENSE.txt SDL_image:libsdl2-image/LICENSE.txt SDL_mixer:libsdl2-mixer/LICENSE.txt \
        SDL_ttf:libsdl2-ttf/LICENSE.txt Zstandard:libzstd/LICENSE zlib:zlib/LICENSE; do
        cp "$sources/${licence#*:}" "$prefix/licences/${licence%%:*}.txt"
    done
    sed -n '/^\* Copyright (C) 1994/,/^\*\*\*/s/^\* \{0,1\}//p' "$sources/lua5.4/src/lua.h" >"$prefix/licences/Lua.txt"
    cp /usr/share/doc/fonts-dejavu-core/copyright "$prefix/licences/DejaVu.txt"
    [ "$system" != windows ] || cp /usr/share/doc/mingw-w64-common/copyright "$prefix/licences/MinGW-w64.txt"
    cp "$root/tools/player/credits.txt" "$prefix/licences/README.txt"
}

# A build that was cut short goes on from the group that it was in.
build_groups() {
    for group; do
        [ ! -f "$prefix/built-$group" ] || continue
        scratch=$prefix/scratch-$group
        rm -rf "$scratch"
        mkdir -p "$scratch" "$prefix/include" "$prefix/lib/pkgconfig"
        "build_$group"
        rm -rf "$scratch"
        touch "$prefix/built-$group"
    done
}

# Libraries that another recipe made are built again.
build_libraries() {
    recipe=$(cat "$root/tools/player"/*.sh | cksum)" $library_flags $lua_flags"
    [ "$(cat "$prefix/recipe" 2>/dev/null)" = "$recipe" ] || rm -rf "$prefix"
    [ ! -f "$prefix/built-licences" ] || return 0
    fetch_sources
    mkdir -p "$prefix"
    printf '%s\n' "$recipe" >"$prefix/recipe"
    # Much of each takes one core, so these two run side by side.
    build_groups sdl lua &
    sdl_job=$!
    build_groups parsers compressors box2d freetype harfbuzz
    wait $sdl_job
    build_groups sdl_libraries licences
}
