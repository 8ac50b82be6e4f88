//! An observation as an agent receives it, to and from Python, and the arrays and actions that go with it.

use std::array;

use boneyard_dominoes::{Observation, Rules};
use boneyard_proto::dominoes::v1 as pb;
use numpy::{IntoPyArray, PyArray1};
use pyo3::{
    conversion::FromPyObjectOwned,
    exceptions::PyTypeError,
    prelude::*,
    types::{PyDict, PyString},
};

use crate::{
    actions::{self as ids, Legal},
    arguments::{self, Whole, bad_value},
    public::Public,
    tensor::{self, Sight, Tensors},
};

/// Longer than any list of an observation.
const LONGEST: usize = 1000;

/// An observation from its JSON as a dict, from its protobuf message, or from the Python kit's wrapper of that.
pub struct Seen(pub Observation);

impl FromPyObject<'_, '_> for Seen {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let given = given.getattr_opt("_message")?.unwrap_or(given.to_owned());
        if !given.is_instance_of::<PyDict>() && !given.hasattr("move_tiles")? {
            return Err(PyTypeError::new_err(format!(
                "an observation is a dict of its JSON, its protobuf message or a kit's Observation, not {}",
                given.get_type().name()?
            )));
        }
        let seen = Fields(given);
        let rules = Fields(seen.get("rules")?.ok_or_else(|| bad_value("the observation has no \"rules\""))?);
        let wire = pb::Observation {
            rules: Some(pb::Rules {
                name: rules.one("name")?,
                highest_number: rules.one("highest_number")?,
                seats: rules.one("seats")?,
                hand_size: rules.one("hand_size")?,
                target: rules.one("target")?,
                drawing: rules.one::<Named>("drawing")?.number(pb::Drawing::from_str_name),
            }),
            seat: seen.one("seat")?,
            hand: seen.list("hand")?,
            ends: seen.list("ends")?,
            move_tiles: seen.list("move_tiles")?,
            move_ends: seen.list("move_ends")?,
            table_tiles: seen.list("table_tiles")?,
            table_ends: seen.list("table_ends")?,
            history_actions: seen
                .list::<Named>("history_actions")?
                .iter()
                .map(|action| action.number(pb::Action::from_str_name))
                .collect(),
            history_seats: seen.list("history_seats")?,
            drawn: seen.list("drawn")?,
            hand_sizes: seen.list("hand_sizes")?,
            stock_size: seen.one("stock_size")?,
            scores: seen.list("scores")?,
            move_time_ms: seen.one("move_time_ms")?,
            // Protobuf's JSON writes it as a string.
            random: match seen.get("random")?.filter(|random| random.is_instance_of::<PyString>()) {
                Some(text) => {
                    text.to_string().parse().map_err(|_| bad_value("random: is not a whole number"))?
                }
                None => seen.one("random")?,
            },
            is_opening_free: seen.one("is_opening_free")?,
            move_points: seen.list("move_points")?,
        };
        Observation::try_from(&wire)
            .map(Self)
            .map_err(|error| bad_value(format_args!("impossible observation: {error}")))
    }
}

/// A message's fields. As in protobuf, one that is left out has its default.
struct Fields<'py>(Bound<'py, PyAny>);

impl<'py> Fields<'py> {
    fn get(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Ok(dict) = self.0.cast::<PyDict>() else { return self.0.getattr_opt(name) };
        dict.get_item(name)?.map_or_else(|| dict.get_item(camel_case(name)), |found| Ok(Some(found)))
    }

    fn one<T: Default + FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        self.get(name)?.map_or(Ok(T::default()), |value| value.extract().map_err(|error| wrong(name, error)))
    }

    fn list<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Vec<T>> {
        let Some(list) = self.get(name)? else { return Ok(Vec::new()) };
        let items = list.try_iter().map_err(|error| wrong(name, error))?.take(LONGEST);
        items.map(|item| item?.extract().map_err(|error| wrong(name, error))).collect()
    }
}

fn wrong(field: &str, error: impl Into<PyErr>) -> PyErr {
    bad_value(format_args!("impossible observation: {field}: {}", error.into()))
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

/// A value of an enum.
#[derive(FromPyObject)]
enum Named {
    Name(String),
    Number(i32),
}

impl Default for Named {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl Named {
    fn number<E: Into<i32>>(&self, by_name: fn(&str) -> Option<E>) -> i32 {
        match self {
            Self::Name(name) => by_name(name).map_or(0, Into::into),
            Self::Number(number) => *number,
        }
    }
}

/// The dict that a `stdio:` agent reads from its line.
pub fn as_dict<'py>(py: Python<'py>, seen: &Observation) -> PyResult<Bound<'py, PyDict>> {
    let (wire, dict, rules_dict) = (pb::Observation::from(seen), PyDict::new(py), PyDict::new(py));
    let rules = pb::Rules::from(seen.rules());
    rules_dict.set_item("name", &rules.name)?;
    for (key, number) in [
        ("highest_number", rules.highest_number),
        ("seats", rules.seats),
        ("hand_size", rules.hand_size),
        ("target", rules.target),
    ] {
        rules_dict.set_item(key, number)?;
    }
    rules_dict.set_item("drawing", rules.drawing().as_str_name())?;
    dict.set_item("rules", rules_dict)?;
    for (key, number) in
        [("seat", wire.seat), ("stock_size", wire.stock_size), ("move_time_ms", wire.move_time_ms)]
    {
        dict.set_item(key, number)?;
    }
    for (key, list) in [
        ("hand", &wire.hand),
        ("ends", &wire.ends),
        ("move_tiles", &wire.move_tiles),
        ("move_ends", &wire.move_ends),
        ("table_tiles", &wire.table_tiles),
        ("table_ends", &wire.table_ends),
        ("history_seats", &wire.history_seats),
        ("drawn", &wire.drawn),
        ("hand_sizes", &wire.hand_sizes),
        ("scores", &wire.scores),
    ] {
        dict.set_item(key, list)?;
    }
    dict.set_item(
        "history_actions",
        wire.history_actions().map(|action| action.as_str_name()).collect::<Vec<_>>(),
    )?;
    dict.set_item("random", wire.random)?;
    dict.set_item("is_opening_free", wire.is_opening_free)?;
    if !wire.move_points.is_empty() {
        dict.set_item("move_points", wire.move_points)?;
    }
    Ok(dict)
}

/// Returns the tensor and the action mask that an environment gives in this position.
#[pyfunction]
pub fn encode(py: Python<'_>, observation: Seen) -> (Bound<'_, PyArray1<f32>>, Bound<'_, PyArray1<bool>>) {
    let (Seen(seen), rules) = (&observation, observation.0.rules());
    let (mut tensors, mut public, legal) =
        (Tensors::new(rules, 1), Public::new(rules, [0; 4]), Legal::of(rules, seen.moves()));
    public.follow(seen.history());
    public.hand_sizes = array::from_fn(|seat| seen.hand_sizes().get(seat).map_or(0, |&size| size as u8));
    tensors.push(Sight {
        rules,
        seat: seen.seat(),
        hand: seen.hand().iter().copied(),
        legal: legal.ids(),
        public: &public,
        stock_size: seen.stock_size(),
        scores: seen.scores(),
        is_opening_free: seen.is_opening_free(),
    });
    let mut mask = vec![false; ids::count(rules)];
    legal.ids().iter().for_each(|&id| mask[usize::from(id)] = true);
    (PyArray1::from_slice(py, tensors.take()), mask.into_pyarray(py))
}

/// Returns the index of the move that an action stands for, which is what an agent answers.
#[pyfunction]
pub fn move_index(observation: Seen, action: Whole) -> PyResult<usize> {
    let Seen(seen) = observation;
    Legal::of(seen.rules(), seen.moves()).move_index(seen.rules(), action.0).map_err(bad_value)
}

/// Returns the action that stands for the move at this index.
#[pyfunction]
pub fn action_of(observation: Seen, move_index: Whole) -> PyResult<usize> {
    let Seen(seen) = observation;
    Ok(ids::id(seen.rules(), seen.moves()[checked_index(move_index, seen.moves().len())?]))
}

pub fn checked_index(Whole(index): Whole, moves: usize) -> PyResult<usize> {
    let found = usize::try_from(index).ok().filter(|&index| index < moves);
    found.ok_or_else(|| {
        bad_value(format_args!("there is no move {index}; the {moves} legal moves count from 0"))
    })
}

/// Returns the tile and the end of each action, by its id. The tile 6-1 is 61.
#[pyfunction]
pub fn actions(rules: &str) -> PyResult<Vec<(u32, usize)>> {
    let rules = arguments::rules(rules)?;
    Ok((0..).map_while(|id| ids::tile_and_end(&rules, id)).map(|(tile, end)| (tile.into(), end)).collect())
}

/// Returns the name and the shape of each part of the tensor, in order.
#[pyfunction]
pub fn layout(rules: &str) -> PyResult<Vec<(&'static str, Vec<usize>)>> {
    Ok(tensor::layout(&arguments::rules(rules)?))
}

/// Returns how many seats play.
#[pyfunction]
pub fn seats(rules: &str) -> PyResult<usize> {
    Ok(arguments::rules(rules)?.seats())
}

/// Returns the name of every rule set.
#[pyfunction]
pub fn rule_sets() -> Vec<&'static str> {
    Rules::ALL.iter().map(Rules::name).collect()
}
