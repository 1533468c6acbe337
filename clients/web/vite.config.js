import { fileURLToPath } from 'node:url';

export default {
  cacheDir: '../../node_modules/.vite',
  resolve: {
    alias: { '@voltrail/client': fileURLToPath(new URL('../typescript/src/index.ts', import.meta.url)) },
  },
  build: { outDir: '../../dist-web', emptyOutDir: true, assetsInlineLimit: 0, reportCompressedSize: false },
  worker: { format: 'es' },
  server: { proxy: { '/api': { target: 'http://127.0.0.1:8080', changeOrigin: false } } },
};
