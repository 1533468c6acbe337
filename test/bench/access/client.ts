import { Agent, get } from 'node:http';

export interface Burst {
  url: string;
  headers: Record<string, string>;
  requests: number;
}

// A process of its own, so that the client's work is not counted as the server's.
const agent = new Agent({ keepAlive: true });

process.on('message', async ({ url, headers, requests }: Burst) => {
  for (let sent = 0; sent < requests; sent++) {
    await new Promise((resolve, reject) => {
      get(url, { agent, headers }, (response) => {
        if (response.statusCode !== 200) reject(new Error(`${url} answered ${response.statusCode}.`));
        response.on('end', resolve).resume();
      }).on('error', reject);
    });
  }
  process.send?.('done');
});
