//! The parts of an input that can be drawn, as plain data. Journals store it, so its field names are a contract.
#![allow(missing_docs)]

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drawing {
    /// Where it is inside a repeat: its round of the outermost one, from 1, and how many there are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<[usize; 2]>,
    #[serde(flatten)]
    pub shape: Shape,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Shape {
    Graph(Graph),
    /// Each row has its cells with a space between.
    Grid {
        name: String,
        rows: Vec<String>,
    },
    /// The coordinates are spelled as in the input. `others` are the further values of each point.
    Points {
        x: Column,
        y: Column,
        others: Vec<Column>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    pub kind: GraphKind,
    /// The number of the first vertex.
    pub first: u32,
    pub vertices: u32,
    /// By the vertices' numbers. An edge of a rooted tree goes from the parent to the child.
    pub edges: Vec<[u32; 2]>,
    pub of_edges: Vec<Column>,
    pub of_vertices: Vec<Column>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GraphKind {
    Tree,
    RootedTree,
    Undirected,
    Directed,
}

/// A field's value for each edge, vertex or point.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub values: Vec<String>,
}
