//! Parses the part of Godot's shading language that moves vertices: all but structs, arrays, `switch`
//! and `do`.

use crate::shader::text::tokens;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const QUALIFIERS: [&str; 7] = ["const", "in", "out", "inout", "lowp", "mediump", "highp"];
/// The most tokens of one statement and the most nesting, which keep any text from overflowing the stack.
const LONGEST: usize = 400;
const DEEPEST: u32 = 32;

pub enum Expression {
    /// With whether it is an integer.
    Number(f32, bool),
    Name(String),
    Call(String, Vec<Self>),
    Member(Box<Self>, String),
    Index(Box<[Self; 2]>),
    Operation(String, Box<[Self; 2]>),
    Choice(Box<[Self; 3]>),
    /// With the operator before the `=`, and whether it gives the old value, as `i++` does.
    Assignment(String, Box<[Self; 2]>, bool),
}

pub enum Statement {
    Block(Vec<Self>),
    /// A type, and names with their first values.
    Declaration(String, Vec<(String, Option<Expression>)>),
    Expression(Expression),
    If(Expression, Box<[Self; 2]>),
    /// Its condition, its body and its step.
    Loop(Expression, Box<[Self; 2]>),
    Return(Option<Expression>),
    Break,
    Continue,
}

pub struct Function {
    pub name: String,
    /// Each with its type, and whether it is handed back.
    pub parameters: Vec<(String, String, bool)>,
    pub body: Statement,
}

pub struct Parser {
    /// The next is the last.
    tokens: Vec<String>,
    depth: u32,
}

impl Parser {
    pub fn new(code: &str) -> Option<Self> {
        let mut all: Vec<String> = Vec::new();
        for token in tokens(code).filter(|it| !it.starts_with("@@")) {
            match all.last_mut().filter(|last| continues(last, token)) {
                Some(last) => *last += token,
                None => all.push(token.to_owned()),
            }
        }
        all.retain(|it| !it.starts_with(char::is_whitespace));
        all.reverse();
        let is_short = all.split(|it| it == ";").all(|it| it.len() <= LONGEST);
        is_short.then_some(Self {
            tokens: all,
            depth: 0,
        })
    }

    fn peek(&self, ahead: usize) -> &str {
        self.tokens.iter().rev().nth(ahead).map_or("", |it| it)
    }

    fn take_any(&mut self, wanted: &[&str]) -> Option<String> {
        self.tokens.pop_if(|it| wanted.contains(&it.as_str()))
    }

    pub fn take(&mut self, wanted: &str) -> Option<String> {
        self.take_any(&[wanted])
    }

    fn name(&mut self) -> Option<String> {
        self.tokens.pop_if(|it| is_name(it))
    }

    /// Returns a type's name, and whether it was marked as an output.
    fn kind(&mut self) -> Option<(String, bool)> {
        let qualifiers: Vec<_> = std::iter::from_fn(|| self.take_any(&QUALIFIERS)).collect();
        Some((
            self.name()?,
            qualifiers.iter().any(|it| it.ends_with("out")),
        ))
    }

    /// Items up to `end`, with commas between them.
    fn list<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut all = Vec::new();
        while self.take(end).is_none() {
            if !all.is_empty() {
                self.take(",")?;
            }
            all.push(item(self)?);
        }
        Some(all)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = (self.depth <= DEEPEST).then(|| parse(self));
        self.depth -= 1;
        parsed?
    }

    /// What follows `uniform` or `const`: a type, a name and any default.
    pub fn global(&mut self) -> Option<(String, String, Option<Expression>)> {
        let (kind, name) = (self.kind()?.0, self.name().filter(|_| self.peek(0) != "[")?);
        while self.tokens.pop_if(|it| it != "=").is_some() {}
        match self.take("=") {
            Some(_) => Some((kind, name, Some(self.expression()?))),
            None => Some((kind, name, None)),
        }
    }

    pub fn function(&mut self) -> Option<Function> {
        let name = self.kind().and_then(|_| self.name())?;
        self.take("(")?;
        let parameters = self.list(")", |it| {
            let (kind, is_output) = it.kind()?;
            Some((kind, it.name()?, is_output))
        })?;
        Some(Function {
            name,
            parameters,
            body: self.statement()?,
        })
    }

    fn statement(&mut self) -> Option<Statement> {
        self.nested(|it| {
            let keywords = [
                "{", ";", "if", "for", "while", "return", "break", "continue",
            ];
            match it.take_any(&keywords) {
                Some(keyword) => it.after_keyword(&keyword),
                None if is_name(it.peek(0)) && is_name(it.peek(1)) => it.declaration(),
                None => Some(Statement::Expression(it.expression_until(";")?)),
            }
        })
    }

    fn after_keyword(&mut self, keyword: &str) -> Option<Statement> {
        let nothing = || Statement::Block(Vec::new());
        if ["if", "for", "while"].contains(&keyword) {
            self.take("(")?;
        }
        Some(match keyword {
            "{" => {
                let mut all = Vec::new();
                while self.take("}").is_none() {
                    all.push(self.statement()?);
                }
                Statement::Block(all)
            }
            "if" => {
                let (condition, then) = (self.expression_until(")")?, self.statement()?);
                let otherwise = self
                    .take("else")
                    .map_or(Some(nothing()), |_| self.statement())?;
                Statement::If(condition, Box::new([then, otherwise]))
            }
            "for" => {
                let (start, condition) = (self.statement()?, self.expression_until(";")?);
                let step = self.list(")", |it| it.expression().map(Statement::Expression))?;
                let round = Box::new([self.statement()?, Statement::Block(step)]);
                Statement::Block(vec![start, Statement::Loop(condition, round)])
            }
            "while" => {
                let condition = self.expression_until(")")?;
                Statement::Loop(condition, Box::new([self.statement()?, nothing()]))
            }
            "return" => Statement::Return(self.list(";", Self::expression)?.pop()),
            "break" => Statement::Break,
            "continue" => Statement::Continue,
            _ => nothing(),
        })
    }

    fn declaration(&mut self) -> Option<Statement> {
        let kind = self.kind()?.0;
        let names = self.list(";", |it| match (it.name()?, it.take("=")) {
            (name, Some(_)) => Some((name, Some(it.expression()?))),
            (name, None) => Some((name, None)),
        })?;
        Some(Statement::Declaration(kind, names))
    }

    fn expression_until(&mut self, end: &str) -> Option<Expression> {
        self.expression().filter(|_| self.take(end).is_some())
    }

    fn expression(&mut self) -> Option<Expression> {
        self.nested(|it| {
            let first = it.operation(0)?;
            if it.take("?").is_some() {
                let all = [first, it.expression_until(":")?, it.expression()?];
                return Some(Expression::Choice(Box::new(all)));
            }
            let Some(mut operator) = it.take_any(&["=", "+=", "-=", "*=", "/="]) else {
                return Some(first);
            };
            operator.pop();
            Some(Expression::Assignment(
                operator,
                Box::new([first, it.expression()?]),
                false,
            ))
        })
    }

    fn operation(&mut self, level: usize) -> Option<Expression> {
        let mut all = self.operand()?;
        let level_of = |token: &str| OPERATORS.iter().position(|it| it.contains(&token));
        while let Some(own) = level_of(self.peek(0)).filter(|it| *it >= level) {
            let operator = self.tokens.pop()?;
            all = Expression::Operation(operator, Box::new([all, self.operation(own + 1)?]));
        }
        Some(all)
    }

    fn operand(&mut self) -> Option<Expression> {
        let step = |sign: &str, it, gives_old| {
            let both = Box::new([it, Expression::Number(1.0, true)]);
            Expression::Assignment(sign[..1].to_owned(), both, gives_old)
        };
        let token = self.tokens.pop()?;
        let mut all = match &*token {
            "++" | "--" => return Some(step(&token, self.nested(Self::operand)?, false)),
            "-" | "+" | "!" => {
                let both = [Expression::Number(0.0, true), self.nested(Self::operand)?];
                return Some(Expression::Operation(
                    token.replace('!', "=="),
                    Box::new(both),
                ));
            }
            "(" => self.expression_until(")")?,
            _ if !is_name(&token) => number(&token)?,
            _ if self.take("(").is_some() => {
                Expression::Call(token, self.list(")", Self::expression)?)
            }
            _ => Expression::Name(token),
        };
        while let Some(token) = self.take_any(&[".", "[", "++", "--"]) {
            all = match &*token {
                "." => Expression::Member(Box::new(all), self.name()?),
                "[" => Expression::Index(Box::new([all, self.expression_until("]")?])),
                _ => step(&token, all, true),
            };
        }
        Some(all)
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|it: char| it.is_alphabetic() || it == '_')
}

/// The scanner cuts numbers at their points and signs, and doubled operators in two.
fn continues(last: &str, token: &str) -> bool {
    let is_number = |it: &str| {
        it.trim_start_matches('.')
            .starts_with(|it: char| it.is_ascii_digit())
    };
    match token {
        "&" | "|" | "<" | ">" => last == token,
        "." => is_number(last),
        "+" | "-" => is_number(last) && last.ends_with(['e', 'E']),
        _ if last == "." => is_number(token),
        _ => {
            is_number(last)
                && last.ends_with(['.', '+', '-'])
                && (is_number(token) || is_name(token))
        }
    }
}

fn number(token: &str) -> Option<Expression> {
    let digits = token.trim_end_matches(['u', 'U']);
    let whole = match digits.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    Some(match whole {
        Ok(it) => Expression::Number(it as f32, true),
        Err(_) => Expression::Number(token.trim_end_matches(['f', 'F']).parse().ok()?, false),
    })
}
