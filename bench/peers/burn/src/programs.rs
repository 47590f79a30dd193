//! The programs of ../../../programs.hpp. `BUILT_IN` chooses Burn's own function wherever it has one.

use burn::tensor::{Int, Tensor, activation, module, ops::AttentionModuleOptions, ops::PadMode, s};

pub type Input = Tensor<2>;
pub type Program = fn(&mut [Input]) -> Vec<Input>;

const LAYER_WEIGHTS: usize = 12;

pub fn find(name: &str, variant: &str) -> Option<Program> {
    Some(match (name, variant) {
        ("add", "primitive") => |x| vec![x[0].clone() + x[1].clone()],
        ("gelu", "primitive") => |x| vec![gelu::<false>(x[0].clone())],
        ("gelu", "built-in") => |x| vec![gelu::<true>(x[0].clone())],
        ("adam", "primitive") => adam_in_place,
        ("black_scholes", "primitive") => black_scholes,
        ("transpose_add", "primitive") => |x| vec![x[0].clone() + x[1].clone().transpose()],
        ("stencil", "primitive") => stencil,
        ("sum", "primitive") => |x| vec![x[0].clone().sum().unsqueeze()],
        ("column_stats", "primitive") => column_stats,
        ("softmax", "primitive") => |x| vec![softmax::<false, 2>(x[0].clone())],
        ("softmax", "built-in") => |x| vec![softmax::<true, 2>(x[0].clone())],
        ("layer_norm", "primitive") => |x| vec![layer_norm::<false>(x[0].clone(), &x[1..])],
        ("layer_norm", "built-in") => |x| vec![layer_norm::<true>(x[0].clone(), &x[1..])],
        ("matmul", "primitive") => |x| vec![x[0].clone().matmul(x[1].clone())],
        ("matvec", "primitive") => |x| vec![x[0].clone().matmul(x[1].clone().reshape([-1, 1]))],
        ("linear_gelu", "primitive") => |x| vec![gelu::<false>(linear(x[0].clone(), &x[1..]))],
        ("linear_gelu", "built-in") => |x| vec![gelu::<true>(linear(x[0].clone(), &x[1..]))],
        ("tiny_chain", "primitive") => |x| vec![(0..50).fold(x[0].clone(), |y, _| (y * x[1].clone()).tanh())],
        ("encoder", "primitive") => encoder::<false>,
        ("encoder", "built-in") => encoder::<true>,
        ("train_step", "primitive") => train_step::<false>,
        ("train_step", "built-in") => train_step::<true>,
        _ => return None,
    })
}

fn gelu<const BUILT_IN: bool>(x: Input) -> Input {
    if BUILT_IN {
        return activation::gelu_approximate(x);
    }
    let inner = (x.clone() + x.clone() * x.clone() * x.clone() * 0.044715) * 0.7978845608;
    x * 0.5 * (inner.tanh() + 1.0)
}

fn adam([p, m, v]: [Input; 3], g: Input) -> [Input; 3] {
    let m = m * 0.9 + g.clone() * 0.1;
    let v = v * 0.999 + g.clone() * g * 0.001;
    let size = (v.clone() / (1.0 - 0.999f32.powi(10))).sqrt() + 1e-8;
    [p - m.clone() / (1.0 - 0.9f32.powi(10)) * 0.001 / size, m, v]
}

/// Moves some inputs out, so that Burn may reuse their memory.
fn take<const N: usize>(x: &mut [Input], places: [usize; N], filler: &Input) -> [Input; N] {
    places.map(|place| std::mem::replace(&mut x[place], filler.clone()))
}

fn adam_in_place(x: &mut [Input]) -> Vec<Input> {
    let g = x[3].clone();
    let next = adam(take(x, [0, 1, 2], &g), g);
    x[..3].clone_from_slice(&next);
    next.into()
}

fn normal_cdf(d: Input) -> Input {
    let k = (d.clone().abs() * 0.2316419 + 1.0).recip();
    let terms = [-1.821255978, 1.781477937, -0.356563782, 0.31938153];
    let series = terms.into_iter().fold(k.clone() * 1.330274429, |sum, term| (sum + term) * k.clone());
    let tail = (d.clone() * d.clone() * -0.5).exp() * 0.3989422804 * series;
    tail.clone().mask_where(d.greater_elem(0.0), -tail + 1.0)
}

fn black_scholes(x: &mut [Input]) -> Vec<Input> {
    let [price, strike, years] = [0, 1, 2].map(|k| x[k].clone());
    let spread = years.clone().sqrt() * 0.3;
    let d1 = ((price.clone() / strike.clone()).log() + years.clone() * 0.065) / spread.clone();
    let (n1, n2) = (normal_cdf(d1.clone()), normal_cdf(d1 - spread));
    let discounted = strike * (years * -0.02).exp();
    let call = price.clone() * n1.clone() - discounted.clone() * n2.clone();
    vec![call, discounted * (-n2 + 1.0) - price * (-n1 + 1.0)]
}

fn stencil(x: &mut [Input]) -> Vec<Input> {
    let padded = x[0].clone().pad([(1, 1), (1, 1)], PadMode::Constant(0.0));
    let [rows, columns] = x[0].dims();
    let at = |row: usize, column: usize| padded.clone().slice(s![row..row + rows, column..column + columns]);
    vec![at(0, 1) + at(2, 1) + at(1, 0) + at(1, 2) - at(1, 1) * 4.0]
}

fn column_stats(x: &mut [Input]) -> Vec<Input> {
    let (variance, mean) = x[0].clone().var_mean_bias(0);
    vec![mean, variance]
}

fn softmax<const BUILT_IN: bool, const RANK: usize>(x: Tensor<RANK>) -> Tensor<RANK> {
    if BUILT_IN {
        return activation::softmax(x, RANK - 1);
    }
    let e = (x.clone() - x.detach().max_dim(RANK - 1)).exp();
    e.clone() / e.sum_dim(RANK - 1)
}

fn layer_norm<const BUILT_IN: bool>(x: Input, w: &[Input]) -> Input {
    if BUILT_IN {
        return module::layer_norm(x, w[0].clone().reshape([-1]), Some(w[1].clone().reshape([-1])), 1e-5);
    }
    let centered = x.clone() - x.mean_dim(1);
    let variance = (centered.clone() * centered.clone()).mean_dim(1);
    centered / (variance + 1e-5).sqrt() * w[0].clone() + w[1].clone()
}

fn linear(x: Input, w: &[Input]) -> Input {
    x.matmul(w[0].clone()) + w[1].clone()
}

/// `x` has the tokens of `batch` sequences as its rows.
fn layer<const BUILT_IN: bool>(x: Input, w: &[Input], batch: usize, heads: usize, is_causal: bool) -> Input {
    let [rows, width] = x.dims();
    let (length, depth) = (rows / batch, width / heads);
    let packed = linear(x.clone(), w).reshape([batch, length, 3 * heads, depth]).swap_dims(1, 2);
    let [query, key, value] = [0, 1, 2].map(|part| packed.clone().narrow(1, part * heads, heads));
    let mixed = if BUILT_IN {
        module::attention(query, key, value, None, None, AttentionModuleOptions { is_causal, ..Default::default() })
    } else {
        let mut scores = query.matmul(key.transpose()) / (depth as f32).sqrt();
        if is_causal {
            let hidden = Tensor::<2>::full([length, length], -1e30, &x.device()).triu(1);
            scores = scores + hidden.unsqueeze();
        }
        softmax::<false, 4>(scores).matmul(value)
    };
    let x = layer_norm::<BUILT_IN>(x + linear(mixed.swap_dims(1, 2).reshape([rows, width]), &w[2..]), &w[4..]);
    layer_norm::<BUILT_IN>(x.clone() + linear(gelu::<BUILT_IN>(linear(x, &w[6..])), &w[8..]), &w[10..])
}

fn encoder<const BUILT_IN: bool>(x: &mut [Input]) -> Vec<Input> {
    vec![x[1..].chunks(LAYER_WEIGHTS).fold(x[0].clone(), |y, w| layer::<BUILT_IN>(y, w, 1, 12, false))]
}

fn train_step<const BUILT_IN: bool>(x: &mut [Input]) -> Vec<Input> {
    let count = (x.len() - 2) / 3;
    let [batch, length] = x[0].dims();
    let tokens: Tensor<1, Int> = Tensor::from_inner(x[0].clone().int().reshape([-1]));
    let labels: Tensor<2, Int> = Tensor::from_inner(x[1].clone().int().reshape([-1, 1]));
    let (loss, gradients): (Input, Vec<Input>) = {
        let p: Vec<Input> = x[2..2 + count].iter().map(|w| Tensor::from_inner(w.clone()).require_grad()).collect();
        let embedded = p[0].clone().select(0, tokens).reshape([batch as i32, length as i32, -1]) + p[1].clone().unsqueeze();
        let first = embedded.reshape([(batch * length) as i32, -1]);
        let last = p[3..].chunks(LAYER_WEIGHTS).fold(first, |y, w| layer::<BUILT_IN>(y, w, batch, 4, true));
        let loss = -activation::log_softmax(last.matmul(p[2].clone()), 1).gather(1, labels).mean();
        let mut all = loss.backward();
        (loss.inner().unsqueeze(), p.iter().map(|w| w.grad_remove(&mut all).unwrap()).collect())
    };
    for (k, g) in gradients.into_iter().enumerate() {
        let places = [0, 1, 2].map(|part| 2 + part * count + k);
        for (place, next) in places.into_iter().zip(adam(take(x, places, &loss), g)) {
            x[place] = next;
        }
    }
    vec![loss, x[2 + count].clone()]
}
