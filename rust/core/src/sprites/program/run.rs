//! Runs a shader's functions on [`Value`]s. Where a condition is in doubt, both ways are taken and their
//! results are joined.

use super::functions::{self, operate};
use super::span::Span;
use super::syntax::{Expression, Function, Statement};
use super::value::Value;

/// A run gives up after this many expressions, or this deep within expressions, statements and calls.
const MOST_STEPS: u32 = 20_000;
const DEEPEST: u32 = 96;

/// The variables in scope, the innermost last.
pub type Variables<'a> = Vec<(&'a str, Value)>;

/// The variables with which a statement may be left in each way, or `None` if it never is.
#[derive(Default)]
struct Exits<'a> {
    ended: Option<Variables<'a>>,
    broken: Option<Variables<'a>>,
    continued: Option<Variables<'a>>,
    returned: Option<Variables<'a>>,
    result: Option<Value>,
}

impl<'a> Exits<'a> {
    fn add(&mut self, other: Self) {
        join(&mut self.ended, other.ended);
        join(&mut self.broken, other.broken);
        join(&mut self.continued, other.continued);
        join(&mut self.returned, other.returned);
        let results = [self.result.take(), other.result].into_iter().flatten();
        self.result = results.reduce(|a, b| a.union(&b));
    }

    /// Drops all but the first `count` variables.
    fn leave_scope(mut self, count: usize) -> Self {
        let ways = [
            &mut self.ended,
            &mut self.broken,
            &mut self.continued,
            &mut self.returned,
        ];
        ways.into_iter().flatten().for_each(|it| it.truncate(count));
        self
    }
}

fn join<'a>(all: &mut Option<Variables<'a>>, more: Option<Variables<'a>>) {
    match (all.as_mut(), more) {
        (Some(all), Some(more)) => {
            all.truncate(more.len());
            (all.iter_mut().zip(more)).for_each(|(own, other)| own.1 = own.1.union(&other.1));
        }
        (None, more) => *all = more,
        (_, None) => {}
    }
}

/// Its methods return `None` for code that they cannot follow.
pub struct Run<'a> {
    functions: &'a [Function],
    pub globals: Variables<'a>,
    steps: u32,
    depth: u32,
}

impl<'a> Run<'a> {
    pub fn new(functions: &'a [Function], globals: Variables<'a>) -> Self {
        Self {
            functions,
            globals,
            steps: 0,
            depth: 0,
        }
    }

    /// Returns its result, and what has become of `variables`.
    pub fn function(
        &mut self,
        function: &'a Function,
        variables: Variables<'a>,
    ) -> Option<(Value, Variables<'a>)> {
        let mut exits = self.statement(&function.body, variables)?;
        join(&mut exits.returned, exits.ended);
        Some((exits.result.unwrap_or_default(), exits.returned?))
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let result = (self.steps <= MOST_STEPS && self.depth <= DEEPEST).then(|| work(self));
        self.depth -= 1;
        result?
    }

    fn statement(
        &mut self,
        statement: &'a Statement,
        mut variables: Variables<'a>,
    ) -> Option<Exits<'a>> {
        let mut exits = Exits::default();
        match statement {
            Statement::Block(all) => {
                let count = variables.len();
                exits.ended = Some(variables);
                for statement in all {
                    let Some(variables) = exits.ended.take() else {
                        break;
                    };
                    exits.add(self.nested(|it| it.statement(statement, variables))?);
                }
                return Some(exits.leave_scope(count));
            }
            Statement::Declaration(kind, names) => {
                for (name, first) in names {
                    let first = first
                        .as_ref()
                        .map_or(Some(Value::default()), |it| self.value(it, &mut variables))?;
                    variables.push((name, Value::construct(kind, &[first])?));
                }
                exits.ended = Some(variables);
            }
            Statement::Expression(expression) => {
                self.value(expression, &mut variables)?;
                exits.ended = Some(variables);
            }
            Statement::If(condition, ways) => {
                let truth = self.value(condition, &mut variables)?.lane(0);
                for (way, _) in ways.iter().zip([1.0, 0.0]).filter(|it| truth.holds(it.1)) {
                    exits.add(self.nested(|it| it.statement(way, variables.clone()))?);
                }
            }
            Statement::Loop(condition, round) => return self.repeat(condition, round, variables),
            Statement::Return(result) => {
                exits.result = Some(
                    result
                        .as_ref()
                        .map_or(Some(Value::default()), |it| self.value(it, &mut variables))?,
                );
                exits.returned = Some(variables);
            }
            Statement::Break => exits.broken = Some(variables),
            Statement::Continue => exits.continued = Some(variables),
        }
        Some(exits)
    }

    fn repeat(
        &mut self,
        condition: &'a Expression,
        [body, step]: &'a [Statement; 2],
        variables: Variables<'a>,
    ) -> Option<Exits<'a>> {
        let (mut exits, mut next) = (Exits::default(), Some(variables));
        while let Some(mut variables) = next.take() {
            let truth = self.value(condition, &mut variables)?.lane(0);
            join(
                &mut exits.ended,
                truth.holds(0.0).then(|| variables.clone()),
            );
            if truth.holds(1.0) {
                let mut round = self.nested(|it| it.statement(body, variables))?;
                let mut going_on = std::mem::replace(&mut round.ended, round.broken.take());
                join(&mut going_on, round.continued.take());
                exits.add(round);
                if let Some(variables) = going_on {
                    next = self.statement(step, variables)?.ended;
                }
            }
        }
        Some(exits)
    }

    pub fn value(
        &mut self,
        expression: &'a Expression,
        variables: &mut Variables<'a>,
    ) -> Option<Value> {
        self.nested(|run| {
            Some(match expression {
                &Expression::Number(it, is_integer) => Value {
                    is_integer,
                    ..Value::exactly(&[it])
                },
                Expression::Name(name) => {
                    let mut all = run.globals.iter().chain(&*variables);
                    all.rfind(|it| it.0 == name)
                        .map(|it| it.1.clone())
                        .unwrap_or_default()
                }
                Expression::Call(name, arguments) => run.call(name, arguments, variables)?,
                Expression::Member(..) | Expression::Index(_) => {
                    let (_, whole, lanes) = run.part(expression, variables)?;
                    lanes.map(|it| whole.picked(&it)).unwrap_or_default()
                }
                Expression::Operation(operator, both) => {
                    let first = run.value(&both[0], variables)?;
                    operate(operator, &first, &run.value(&both[1], variables)?)
                }
                Expression::Choice(all) => {
                    let truth = run.value(&all[0], variables)?.lane(0);
                    let ways = all[1..]
                        .iter()
                        .zip([1.0, 0.0])
                        .filter(|it| truth.holds(it.1));
                    let values: Option<Vec<_>> =
                        ways.map(|it| run.value(it.0, variables)).collect();
                    values?.into_iter().reduce(|a, b| a.union(&b))?
                }
                Expression::Assignment(operator, both, gives_old) => {
                    let (old, given) = (
                        run.value(&both[0], variables)?,
                        run.value(&both[1], variables)?,
                    );
                    let new = if operator.is_empty() {
                        given
                    } else {
                        operate(operator, &old, &given)
                    };
                    run.store(&both[0], &new, variables)?;
                    if *gives_old { old } else { new }
                }
            })
        })
    }

    /// For `a.xy` or `a[i]`: `a`, its value, and the lanes that are picked if that is certain.
    fn part(
        &mut self,
        expression: &'a Expression,
        variables: &mut Variables<'a>,
    ) -> Option<(&'a Expression, Value, Option<Vec<usize>>)> {
        match expression {
            Expression::Member(whole, letters) => Some((
                whole,
                self.value(whole, variables)?,
                Value::swizzled(letters),
            )),
            Expression::Index(both) => {
                let whole = self.value(&both[0], variables)?;
                let lanes = whole.indexed(&self.value(&both[1], variables)?);
                Some((&both[0], whole, lanes))
            }
            _ => None,
        }
    }

    /// An output that is not among `variables` stays unknown.
    fn store(
        &mut self,
        place: &'a Expression,
        value: &Value,
        variables: &mut Variables<'a>,
    ) -> Option<()> {
        if let Expression::Name(name) = place {
            let lanes = variables
                .iter_mut()
                .rfind(|it| it.0 == name)
                .into_iter()
                .flat_map(|it| &mut it.1.lanes);
            lanes
                .enumerate()
                .for_each(|(at, lane)| *lane = value.lane(at));
            return Some(());
        }
        let (outer, mut whole, lanes) = self.part(place, variables)?;
        for (at, lane) in whole.lanes.iter_mut().enumerate() {
            match lanes.as_ref().map(|it| it.iter().position(|it| *it == at)) {
                Some(Some(from)) => *lane = value.lane(from),
                Some(None) => {}
                None => *lane = Span::ANY,
            }
        }
        self.store(outer, &whole, variables)
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &'a [Expression],
        variables: &mut Variables<'a>,
    ) -> Option<Value> {
        let values: Option<Vec<_>> = arguments
            .iter()
            .map(|it| self.value(it, variables))
            .collect();
        let values = values?;
        let mut named = self
            .functions
            .iter()
            .filter(|it| it.name == name && it.parameters.len() == values.len());
        let suits = |function: &&Function| {
            (function.parameters.iter().zip(&values)).all(|((kind, ..), value)| {
                let own = Value::construct(kind, &[]);
                value.lanes.is_empty() || own.is_none_or(|it| it.lanes.len() == value.lanes.len())
            })
        };
        let Some(function) = named.find(suits) else {
            let known = Value::construct(name, &values).or_else(|| functions::call(name, &values));
            // One that is not known may write to a variable that it is given.
            for argument in arguments.iter().filter(|_| known.is_none()) {
                self.store(argument, &Value::default(), variables);
            }
            return Some(known.unwrap_or_default());
        };
        let own = (function.parameters.iter().zip(values)).map(|((kind, name, _), value)| {
            (
                &**name,
                Value::construct(kind, &[value]).unwrap_or_default(),
            )
        });
        let (result, own) = self.function(function, own.collect())?;
        for ((parameter, argument), (_, value)) in
            function.parameters.iter().zip(arguments).zip(own)
        {
            if parameter.2 {
                self.store(argument, &value, variables)?;
            }
        }
        Some(result)
    }
}
