@rem `npm start` uses exec, without which sh would keep signals from Voltrail. cmd.exe finds this instead.
@%*
