create table home_assistant_controls (
  singleton boolean primary key default true check (singleton),
  user_id integer not null references users on delete cascade,
  unlocking boolean not null default false
);
