// The reference: Fastify with one route, which serializes the given body on each request.
import Fastify from 'fastify';

const body = JSON.parse(process.argv[2]);
const app = Fastify().get('/api/v1/vehicles/:id/live', async () => body);
console.log(await app.listen({ host: '127.0.0.1', port: 0 }));
