mod judging;
mod replay;
mod running;
mod script;
mod sides;
