# Sourced by tools/build-player: fetches Debian's source packages of the libraries.
# shellcheck shell=sh disable=SC2154

SOURCE_PACKAGES="box2d expat freetype harfbuzz jansson libsdl2 libsdl2-image libsdl2-mixer libsdl2-ttf
    libyaml libzip libzstd lua5.4 zlib"

# Apt's own lists are left alone: these are made from them, in a folder of ours.
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$sources/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$sources/lists" -o Dir::Cache="$sources/cache" "$@"
}

# Unpacks each into $sources/NAME, with Debian's patches applied.
fetch_sources() {
    [ ! -f "$sources/complete" ] || return 0
    say "Fetching the libraries' sources into $sources"
    rm -rf "$sources"
    mkdir -p "$sources/lists/partial" "$sources/cache" "$sources/packed"
    # Not every mirror has the security archive's sources. Its fixes come with each point release.
    # shellcheck disable=SC2016 # These are apt's variables.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Created-By: Packages' \
        'Label: Debian' | sort -u >"$sources/sources.list"
    if [ ! -s "$sources/sources.list" ]; then
        say "Apt knows no mirror of Debian's. Run 'apt-get update' on Debian, and try again."
        exit 1
    fi
    quietly private_apt update
    # shellcheck disable=SC2086 # It is a list.
    (cd "$sources/packed" && quietly private_apt source --download-only --only-source $SOURCE_PACKAGES)
    for package in $SOURCE_PACKAGES; do
        quietly dpkg-source --no-copy -x "$sources/packed/${package}_"*.dsc "$sources/$package"
    done
    rm -rf "$sources/lists" "$sources/cache" "$sources/packed"
    touch "$sources/complete"
}
