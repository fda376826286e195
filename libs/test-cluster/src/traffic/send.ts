import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import type { Echo } from './echo.js';

export interface SendOptions {
  method?: string;
  headers?: Record<string, string>;
  /** The loopback address that it comes from. */
  from?: string;
  /** With it, the certificate must be this authority's and name the host. Without, any will do. */
  ca?: string;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
  /** Present when an echo backend answered. */
  echo?: Echo;
}

/** Sends a request to a port on 127.0.0.1. The URL's host is never resolved, only named. */
export async function send(
  port: number,
  url: string,
  { method, headers, from, ca }: SendOptions = {},
): Promise<Reply> {
  // Split by hand, so that the path goes out as it is written.
  const [, scheme, host = '', path] = /^(https?):\/\/([^/]+)(.*)$/.exec(url) ?? [];
  const options = {
    host: '127.0.0.1',
    port,
    localAddress: from,
    method,
    path,
    headers: { ...headers, host },
  };
  const tls = { servername: new URL(url).hostname, ca, rejectUnauthorized: ca !== undefined };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request =
      scheme === 'https'
        ? httpsRequest({ ...options, ...tls }, resolve)
        : httpRequest(options, resolve);
    request.on('error', reject).end();
  });
  const body = await text(response);
  const isEcho = response.headers['content-type'] === 'application/json';
  const status = response.statusCode ?? 0;
  return { status, headers: response.headers, body, echo: isEcho ? JSON.parse(body) : undefined };
}
