// Turns an address and credentials into a gRPC client.

import { readFileSync } from "node:fs";
import { BlockList, isIPv6 } from "node:net";
import { type ChannelCredentials, Client, credentials, Metadata, status } from "@grpc/grpc-js";
import { OnereplyError } from "./errors";

export interface ConnectionOptions {
  /** `host:port`, `https://host:port` or `unix:/path`. Default: ONEREPLY_ADDR, or 127.0.0.1:7375. */
  address?: string;
  /** Default: ONEREPLY_TOKEN. */
  token?: string;
  /** Used when there is no `token`, and read for each connection. Default: ONEREPLY_TOKEN_FILE. */
  tokenFile?: string;
  /** File of the authority that signed the sidecar's certificate. Default: ONEREPLY_TLS_CA. */
  tlsCa?: string;
  /** Default: ONEREPLY_CLIENT_CERT. */
  clientCert?: string;
  /** Default: ONEREPLY_CLIENT_KEY. */
  clientKey?: string;
  /** Lets a token cross the network without TLS. Default: ONEREPLY_ENCRYPTED_ELSEWHERE. */
  encryptedElsewhere?: boolean;
}

const CHANNEL_OPTIONS = {
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 1000,
  "grpc.keepalive_time_ms": 10_000,
  "grpc.keepalive_timeout_ms": 5000,
  // A new client must mean a new connection: it replaces one that went silent.
  "grpc.use_local_subchannel_pool": 1,
  // The sidecar is next door, not behind the proxy that the bot reaches its model through.
  "grpc.enable_http_proxy": 0,
  "grpc.enable_retries": 0,
  "grpc.enable_channelz": 0,
  // Several full frames, so that a busy stream does not stop for window updates.
  "grpc-node.flow_control_window": 16 * 2 ** 20,
};

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

/** Checks the settings at once, and connects only when asked. */
export class Target {
  readonly address: string;
  readonly #endpoint: string;
  readonly #credentials: ChannelCredentials;
  readonly #tokenFile: string | undefined;
  #token: string | undefined;

  constructor(options: ConnectionOptions) {
    this.address = options.address ?? env("ADDR") ?? "127.0.0.1:7375";
    const unix = this.address.startsWith("unix:");
    const [, scheme, host = "", port] =
      /^(?:(https?):\/\/)?([\w.-]+|\[[\da-f:.]+\])(?::(\d+))?\/?$/i.exec(this.address) ?? [];
    if (!unix && !(port ?? scheme)) {
      throw invalid(
        `${JSON.stringify(this.address)} is not a sidecar's address: ` +
          "use host:port, https://host:port or unix:/path",
      );
    }
    const ca = options.tlsCa ?? env("TLS_CA");
    const tls = !unix && (scheme ? scheme.toLowerCase() === "https" : ca !== undefined);
    if (ca !== undefined && !tls && !unix) {
      throw invalid(
        `${this.address} is not encrypted, yet ONEREPLY_TLS_CA is set: use an https:// address`,
      );
    }
    this.#endpoint = unix ? this.address : `dns:${host}:${port ?? (tls ? 443 : 80)}`;
    this.#credentials = tls ? tlsCredentials(ca, options) : credentials.createInsecure();
    const token = options.token ?? (options.tokenFile === undefined ? env("TOKEN") : undefined);
    this.#tokenFile = token === undefined ? (options.tokenFile ?? env("TOKEN_FILE")) : undefined;
    this.#token = toToken(token ?? read(this.#tokenFile));

    const elsewhere =
      options.encryptedElsewhere ?? /^(1|true|yes|on)$/i.test(env("ENCRYPTED_ELSEWHERE") ?? "");
    if (this.#token !== undefined && !(unix || tls || elsewhere || isLoopback(host))) {
      throw invalid(
        `the token would reach ${this.address} unencrypted: use an https:// address, or set ` +
          "ONEREPLY_ENCRYPTED_ELSEWHERE=true if something else encrypts the traffic",
      );
    }
  }

  connect(): Client {
    return new Client(this.#endpoint, this.#credentials, CHANNEL_OPTIONS);
  }

  metadata(): Metadata {
    try {
      this.#token = toToken(read(this.#tokenFile)) || this.#token;
    } catch {
      // The file is being replaced, so the token before it stays.
    }
    const metadata = new Metadata();
    if (this.#token !== undefined) metadata.set("authorization", `Bearer ${this.#token}`);
    return metadata;
  }
}

function tlsCredentials(ca: string | undefined, options: ConnectionOptions): ChannelCredentials {
  const cert = options.clientCert ?? env("CLIENT_CERT");
  const key = options.clientKey ?? env("CLIENT_KEY");
  if (!cert !== !key) throw invalid("a client certificate and its key must be given together");
  return credentials.createSsl(read(ca), read(key), read(cert));
}

function toToken(found: string | Buffer | undefined): string | undefined {
  const trimmed = found?.toString().trim();
  if (trimmed && !/^[ -~]+$/.test(trimmed)) throw invalid("the token must be printable ASCII");
  return trimmed;
}

function isLoopback(host: string): boolean {
  const ip = host.replace(/[[\]]/g, "");
  return host === "localhost" || LOOPBACK.check(ip, isIPv6(ip) ? "ipv6" : "ipv4");
}

function env(name: string): string | undefined {
  return process.env[`ONEREPLY_${name}`] || undefined;
}

function read(path: string | undefined): Buffer | undefined {
  return path === undefined ? undefined : readFileSync(path);
}

function invalid(message: string): OnereplyError {
  return new OnereplyError(status.INVALID_ARGUMENT, message);
}
