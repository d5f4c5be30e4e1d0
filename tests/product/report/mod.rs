mod page;
mod safety;
mod text;
