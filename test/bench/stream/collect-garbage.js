// Loaded into both servers, so that their memory is read without the garbage of the handshakes.
process.on('SIGUSR2', () => globalThis.gc());
