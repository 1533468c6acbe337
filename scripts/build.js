// Brings node_modules and dist/ up to date. npm also runs this to pack, and to install from a git URL.
import { compile, isBuilt } from './compile.js';
import { ensureInstalled } from './install.js';
import { fail } from './project.js';

ensureInstalled();
if (!isBuilt() && !compile()) fail('Could not build Voltrail. Fix what the compiler reports above.');
