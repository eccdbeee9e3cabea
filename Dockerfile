FROM rust:1-slim-bookworm AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends protobuf-compiler libprotobuf-dev \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY . .
RUN cargo build --locked --release -p onereply \
    && server/packaging/rootfs.sh target/release/onereply /rootfs

FROM scratch
COPY --from=build /rootfs /
USER 65532:65532
# Without --etcd, the embedded store is then in /var/lib/onereply: mount a volume there.
ENV XDG_DATA_HOME=/var/lib
ENTRYPOINT ["/usr/bin/onereply"]
CMD ["serve"]
