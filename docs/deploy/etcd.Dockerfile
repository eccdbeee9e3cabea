FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends etcd-server \
    && rm -rf /var/lib/apt/lists/*
USER etcd
ENTRYPOINT ["etcd"]
