export { pruneChat } from './proposals.js';
export { chatbotRouter } from './router.js';
