//! Which parts of a described input are given to be drawn.

use banrye_generator::drawing::{Column, Drawing, Graph, GraphKind, Shape};

fn drawings(description: &str, input: &str) -> Vec<Drawing> {
    let inputs = banrye_generator::describe(description).unwrap();
    inputs.check(input.as_bytes()).unwrap();
    inputs.drawings(input.as_bytes())
}

fn shapes(description: &str, input: &str) -> Vec<Shape> {
    drawings(description, input).into_iter().map(|drawing| drawing.shape).collect()
}

fn column(name: &str, values: &str) -> Column {
    Column { name: name.to_owned(), values: values.split(' ').map(str::to_owned).collect() }
}

fn graph(kind: GraphKind, first: u32, vertices: u32, edges: &[[u32; 2]]) -> Graph {
    Graph { kind, first, vertices, edges: edges.to_vec(), of_edges: Vec::new(), of_vertices: Vec::new() }
}

fn grid(name: &str, rows: &[&str]) -> Shape {
    Shape::Grid { name: name.to_owned(), rows: rows.iter().map(|&row| row.to_owned()).collect() }
}

#[test]
fn a_graph_keeps_its_loops_double_edges_and_weights() {
    let found = shapes("n m: 1..9\ngraph(n, m) directed from 0, w: -9..9", "4 3\n0 0 5\n1 2 -1\n1 2 7\n");
    let bare = graph(GraphKind::Directed, 0, 4, &[[0, 0], [1, 2], [1, 2]]);
    assert_eq!(found, [Shape::Graph(Graph { of_edges: vec![column("w", "5 -1 7")], ..bare })]);
    assert_eq!(
        shapes("n m: 0..9\ngraph(n, m)", "2 0\n"),
        [Shape::Graph(graph(GraphKind::Undirected, 1, 2, &[]))]
    );
}

#[test]
fn only_a_list_as_long_as_the_vertices_by_description_belongs_to_them() {
    let found = shapes("n k: 1..9\ntree(n)\nc[n]: \"RB\"\nb[k]: 0..9", "2 2\n2 1\nBR\n4 5\n");
    let tree = Graph { of_vertices: vec![column("c", "B R")], ..graph(GraphKind::Tree, 1, 2, &[[2, 1]]) };
    assert_eq!(found, [Shape::Graph(tree)]);
}

#[test]
fn parents_are_a_rooted_tree() {
    let tree = |first, edges| [Shape::Graph(graph(GraphKind::RootedTree, first, 3, edges))];
    assert_eq!(shapes("n: 1..9\np[n-1]: parents", "3\n1 2\n"), tree(1, &[[1, 2], [2, 3]]));
    assert_eq!(shapes("n: 1..9\np[n-1]: parents from 0", "3\n0 0\n"), tree(0, &[[0, 1], [0, 2]]));
}

#[test]
fn each_test_has_its_own_grid() {
    let found = drawings("t: 1..9\nrepeat t\n  h w: 1..9\n  g[h][w]: \".#\"", "2\n1 2\n.#\n2 1\n#\n.\n");
    let first = Drawing { test: Some([1, 2]), shape: grid("g", &[". #"]) };
    assert_eq!(found, [first, Drawing { test: Some([2, 2]), shape: grid("g", &["#", "."]) }]);
    assert_eq!(shapes("h w: 1..9\nrepeat h: a[w]: 0..99", "2 2\n1 20\n3 4\n"), [grid("a", &["1 20", "3 4"])]);
}

#[test]
fn points_come_in_lines_or_in_two_arrays() {
    let points = |others| [Shape::Points { x: column("x", "1 -3"), y: column("y", "2 4"), others }];
    let lines = shapes("n: 1..9\nrepeat n: x y: -9..9, r: 1..9", "2\n1 2 7\n-3 4 8\n");
    assert_eq!(lines, points(vec![column("r", "7 8")]));
    assert_eq!(shapes("n: 1..9\nx[n]: -9..9\ny[n]: -9..9", "2\n1 -3\n2 4\n"), points(Vec::new()));
}

#[test]
fn names_and_decimals_are_spelled_as_in_the_input() {
    let description =
        "n: 2..9\nrepeat n: name[1..9]: \"a-z\"\nrequire distinct(name)\ntree(n) named name, by: one of name";
    let named = Graph {
        of_edges: vec![column("by", "al")],
        of_vertices: vec![column("name", "bo al")],
        ..graph(GraphKind::Tree, 1, 2, &[[2, 1]])
    };
    assert_eq!(shapes(description, "2\nbo\nal\nal bo al\n"), [Shape::Graph(named)]);
    let points = Shape::Points { x: column("x", "-0.50"), y: column("y", "1.00"), others: Vec::new() };
    assert_eq!(shapes("n: 1..9\nrepeat n: x y: -1.00..1.00", "1\n-0.50 1.00\n"), [points]);
}

#[test]
fn what_is_doubtful_or_large_is_not_drawn() {
    let path: String = (1..60).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    for (description, input) in [
        ("n: 1..9\nrepeat n: a b: 0..9", "1\n1 2\n"),
        ("n: 1..9\nrepeat n: x y z: 0..9", "1\n1 2 3\n"),
        ("n: 1..9\nrepeat n: x1 y1 x2 y2: 0..9", "1\n1 2 3 4\n"),
        ("n m: 1..9\na[n]: 0..9\nrepeat m: x y: 1..n", "2 1\n0 0\n1 2\n"),
        ("t: 1..9\nrepeat t: x y: 0..9", "1\n1 2\n"),
        ("n: 1..9\nrepeat n: s[1..5]: \"ab\"", "2\nab\nba\n"),
        ("repeat 1..9 until 0 0: x y: 0..9", "1 2\n0 0\n"),
        ("n: 1..9\nrepeat n: x y: 1..1e30", "2\n1 2\n3 4\n"),
        ("n: 1..99\ntree(n)", &format!("60\n{path}")),
    ] {
        assert_eq!(shapes(description, input), [], "{description}");
    }
}
