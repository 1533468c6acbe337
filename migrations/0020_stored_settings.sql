-- What set-up has stored in place of environment variables. The secret ones are in the keyring.
create table stored_settings (
  name text primary key,
  value text not null
);
