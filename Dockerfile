FROM python:3.11-slim-bookworm

# The runtimes for bots in JavaScript, Java, C and C++.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends nodejs default-jdk-headless gcc g++ libc6-dev \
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
ENV ARENA_DATA=/data
EXPOSE 8000
CMD ["arena", "up", "--host", "0.0.0.0"]
