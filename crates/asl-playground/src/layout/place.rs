//! Measures a scope's nodes, has dagre place them, and draws the result.

use dagre::{EdgeLabel, GraphLabel, LayoutOptions, NodeLabel, graph::GraphOptions, layout::types::LabelPos};

use super::{
    Edge, Graph, Label, Node, Point, Rect, STATE_HEIGHT,
    route::Router,
    structure::{Link, Structure, Vertex},
};

/// The space round a lane's states, and round the lanes of a Parallel or Map.
const PADDING: f64 = 10.0;
const LABEL_HEIGHT: f64 = 18.0;

pub(super) struct Placed<'a> {
    structure: &'a Structure,
    /// For each vertex, the scopes inside it.
    inner: Vec<Vec<Placed<'a>>>,
    dagre: dagre::graph::Graph<NodeLabel, EdgeLabel>,
    width: f64,
    height: f64,
}

impl<'a> Placed<'a> {
    pub fn new(structure: &'a Structure) -> Placed<'a> {
        let mut dagre =
            dagre::graph::Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
        let mut inner = Vec::new();
        for (index, vertex) in structure.vertices.iter().enumerate() {
            let scopes = match vertex {
                Vertex::Terminal(_) => Vec::new(),
                Vertex::State { scopes, .. } => scopes.iter().map(Placed::new).collect(),
            };
            let (width, height) = size(vertex, &scopes);
            dagre.set_node(index.to_string(), Some(NodeLabel { width, height, ..NodeLabel::default() }));
            inner.push(scopes);
        }
        for (index, link) in structure.links.iter().enumerate() {
            let (width, height) = label_size(link);
            let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
            dagre.set_edge(link.from.to_string(), link.to.to_string(), Some(label), Some(&index.to_string()));
        }
        let (marginx, marginy) = (PADDING, PADDING);
        let options =
            LayoutOptions { nodesep: 22.0, edgesep: 14.0, ranksep: 38.0, marginx, marginy, ..Default::default() };
        dagre::layout(&mut dagre, Some(options));
        let (width, height) = dagre.graph_label::<GraphLabel>().map_or((0.0, 0.0), |all| (all.width, all.height));
        Placed { structure, inner, dagre, width, height }
    }

    pub fn into_graph(self) -> Graph {
        let mut graph = Graph { width: self.width, height: self.height, ..Graph::default() };
        self.draw(Point::default(), &mut graph);
        graph
    }

    fn draw(&self, origin: Point, graph: &mut Graph) {
        // dagre puts a state's first way out on the right, so its picture is mirrored.
        let point = |x: f64, y: f64| Point { x: origin.x + self.width - x, y: origin.y + y };
        let centred = |x: Option<f64>, y: Option<f64>, width, height| Some(Rect::around(point(x?, y?), width, height));
        let rect_of = |index: usize| {
            let node = self.dagre.node(&index.to_string());
            node.and_then(|node| centred(node.x, node.y, node.width, node.height)).unwrap_or_default()
        };
        let rects: Vec<Rect> = (0..self.inner.len()).map(rect_of).collect();

        for ((vertex, scopes), &rect) in self.structure.vertices.iter().zip(&self.inner).zip(&rects) {
            match vertex {
                Vertex::Terminal(text) => graph.terminals.push(Label { text: text.to_string(), rect }),
                Vertex::State { name, title, state_type, .. } => {
                    let (name, title, state_type) = (name.clone(), title.clone(), state_type.to_string());
                    graph.nodes.push(Node { name, title, state_type, rect });
                    draw_lanes(scopes, rect, graph);
                }
            }
        }

        let router = Router::new(&rects);
        for (index, link) in self.structure.links.iter().enumerate() {
            let edge = self.dagre.edge(&link.from.to_string(), &link.to.to_string(), Some(&index.to_string()));
            let Some(edge) = edge else { continue };
            let (width, height) = label_size(link);
            let label = centred(edge.x, edge.y, width, height).filter(|_| !link.label.is_empty());
            let (line, arrow) = if link.from == link.to {
                Router::self_loop(rects[link.from], label)
            } else {
                let points: Vec<Point> = edge.points.iter().map(|at| point(at.x, at.y)).collect();
                router.route(rects[link.from], rects[link.to], &points)
            };
            let label = label.map(|rect| Label { text: link.label.clone(), rect });
            graph.edges.push(Edge { state: link.state.clone(), passage: link.passage, line, arrow, label });
        }
    }
}

/// Sets the scopes side by side under the state's title, sharing out any width that the title adds.
fn draw_lanes(scopes: &[Placed], state: Rect, graph: &mut Graph) {
    let (mut x, y) = (state.x + PADDING, state.y + STATE_HEIGHT);
    for scope in scopes {
        let spare = (state.width - lanes_width(scopes)) / scopes.len() as f64;
        graph.lanes.push(Rect { x, y, width: scope.width + spare, height: state.bottom() - PADDING - y });
        scope.draw(Point { x: x + spare / 2.0, y }, graph);
        x += scope.width + spare + PADDING;
    }
}

fn lanes_width(scopes: &[Placed]) -> f64 {
    scopes.iter().fold(PADDING, |width, scope| width + scope.width + PADDING)
}

fn size(vertex: &Vertex, scopes: &[Placed]) -> (f64, f64) {
    match vertex {
        Vertex::Terminal("") => (8.0, 8.0),
        Vertex::Terminal(_) => (52.0, 22.0),
        Vertex::State { title, .. } => {
            let lanes_height = scopes.iter().map(|scope| scope.height + PADDING).fold(0.0, f64::max);
            ((text_width(title) + 52.0).max(124.0).max(lanes_width(scopes)), STATE_HEIGHT + lanes_height)
        }
    }
}

fn label_size(link: &Link) -> (f64, f64) {
    let width = link.label.chars().map(|character| if character.is_ascii() { 6.1 } else { 10.0 }).sum::<f64>();
    if link.label.is_empty() { (0.0, 0.0) } else { (width.ceil() + 12.0, LABEL_HEIGHT) }
}

/// A generous guess at a title's width, since the worker has no fonts to measure with.
fn text_width(text: &str) -> f64 {
    let width = |character| match character {
        ' ' | 'i' | 'j' | 'l' | 'f' | 'r' | 't' | 'I' | '.' | ',' => 4.5,
        'm' | 'w' | 'M' | 'W' | '\u{2000}'.. => 13.0,
        'A'..='Z' => 9.5,
        _ => 8.0,
    };
    text.chars().map(width).sum::<f64>().ceil()
}
