ARG BASE=python:3.11-slim-bookworm
ARG MICROMAMBA=mambaorg/micromamba:2

# Debian 12 has no .NET, and its Go and TypeScript are too old. TypeScript runs on Debian's Node.js.
FROM ${MICROMAMBA} AS toolchains
USER root
RUN micromamba create --quiet --yes --prefix /opt/toolchains --override-channels --channel conda-forge \
        go-nocgo=1.26 dotnet-sdk=10.0 \
    && micromamba install --quiet --yes --prefix /opt/toolchains --override-channels --channel conda-forge \
        --no-deps typescript=5.9 \
    && micromamba clean --quiet --all --yes

FROM ${BASE}
COPY --from=toolchains /opt/toolchains /opt/toolchains
ENV PATH=${PATH}:/opt/toolchains/bin:/opt/toolchains/lib/dotnet

# The runtimes for bots in JavaScript, Java, C, C++ and Rust.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends nodejs default-jdk-headless gcc g++ libc6-dev rustc-web cargo-web \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY requirements requirements
RUN pip install --no-cache-dir --requirement requirements/image.txt
COPY pyproject.toml hatch_build.py README.md ./
COPY bots_sandbox bots_sandbox
COPY engine engine
COPY platform platform
COPY docs docs
RUN pip install --no-cache-dir --no-deps .

RUN useradd --create-home --uid 1000 arena && install --directory --owner arena --mode 700 /data /files
USER 1000
WORKDIR /data
# Compiles the standard packages of a Go starter, which a new container's first build would wait for.
RUN CGO_ENABLED=0 go list -export -deps -trimpath encoding/json math/rand >/dev/null
ENV ARENA_DATA=/data
EXPOSE 8000
CMD ["arena", "up", "--host", "0.0.0.0"]
