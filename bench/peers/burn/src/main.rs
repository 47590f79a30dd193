//! Burn's part in the race: answers the commands of ../contender.py.

mod programs;

use burn::tensor::{Device, DeviceKind, Tensor, TensorData};
use programs::{Input, Program};
use std::{collections::HashMap, fs, io, time::Instant};

fn read_inputs(device: &Device) -> Vec<Input> {
    let shapes = fs::read_to_string("shapes").unwrap();
    let read = |(number, line): (usize, &str)| {
        let shape: Vec<usize> = line.split(' ').map(|length| length.parse().unwrap()).collect();
        let bytes = fs::read(format!("input{number}")).unwrap();
        let values: Vec<f32> = bytes.as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect();
        // Every input is a matrix here, and a vector is one row.
        let rows = if shape.len() == 1 { 1 } else { shape[0] };
        let columns = values.len() / rows;
        Tensor::from_data(TensorData::new(values, [rows, columns]), device)
    };
    shapes.lines().enumerate().map(read).collect()
}

fn run(program: Program, inputs: &mut [Input], device: &Device) -> (f64, Vec<Input>) {
    device.sync().unwrap();
    let start = Instant::now();
    let results = program(inputs);
    device.sync().unwrap();
    (start.elapsed().as_secs_f64() * 1e3, results)
}

fn main() {
    let on_cpu = std::env::args().any(|argument| argument == "--cpu");
    let device = Device::vulkan(if on_cpu { DeviceKind::Cpu } else { DeviceKind::DefaultDevice });
    let mut loaded: HashMap<String, (Program, Vec<Input>)> = HashMap::new();
    for line in io::stdin().lines() {
        let line = line.unwrap();
        let [command, name, variant] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("bad command: {line}") };
        match (command, programs::find(name, variant)) {
            ("first", Some(program)) => {
                let mut inputs = read_inputs(&device);
                let (milliseconds, results) = run(program, &mut inputs, &device);
                for (number, result) in results.into_iter().enumerate() {
                    let values: Vec<f32> = result.into_data().try_to_vec().unwrap();
                    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
                    fs::write(format!("result{number}"), bytes).unwrap();
                }
                loaded.insert(variant.to_string(), (program, inputs));
                println!("{milliseconds}");
            }
            ("run", Some(_)) => {
                let (program, inputs) = loaded.get_mut(variant).unwrap();
                println!("{}", run(*program, inputs, &device).0);
            }
            _ => println!(),
        }
    }
}
