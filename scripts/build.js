// Brings node_modules, dist/ and dist-web/ up to date. npm also runs this to pack, and to install from a git URL.
import { compile, isBuilt } from './compile.js';
import { ensureInstalled } from './install.js';
import { fail } from './project.js';
import { buildWeb } from './web.js';

// To prepare a git URL under --global, npm links its temporary clone over the folder that it is
// installing into. That would leave a dangling command, and no script can undo it.
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global, npm_config_install_links } = process.env;
if (fromGit && npm_config_global === 'true' && npm_config_install_links !== 'true') {
  fail('To install from a git URL with --global, npm needs one more flag: add --install-links.');
}

ensureInstalled();
if (!isBuilt() && !compile()) fail('Could not build Voltrail. Fix what the compiler reports above.');
if (!buildWeb()) fail('Could not build the web app. Fix what Vite reports above.');
