#!/bin/sh
# Runs a compiler, through ccache if that is installed. Deciding here keeps the build's commands the
# same, so installing ccache later compiles nothing again.
# Usage: compile.sh CHECKOUT COMPILER ARGUMENT...
checkout=$1
shift
command -v ccache >/dev/null || exec "$@"

# With paths relative to the checkout, every clone shares the cache. The depend mode saves a pass of
# the preprocessor, and the sloppiness is what ccache asks for with precompiled headers.
export CCACHE_BASEDIR="$checkout" CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
export CCACHE_SLOPPINESS=pch_defines,time_macros
exec ccache "$@"
