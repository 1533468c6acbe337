alter table vehicles add column labels jsonb not null default '{}';
